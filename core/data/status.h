// Early returns for absl::Status, which Abseil itself does not provide.

#pragma once

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

// Returns the status of `expression` from the calling function unless it is OK.
#define POTLUCK_RETURN_IF_ERROR(expression)                                 \
  do {                                                                      \
    if (absl::Status failure = (expression); !failure.ok()) return failure; \
  } while (false)

// Moves the value of a StatusOr into `target`, which may be a declaration, or returns its status.
#define POTLUCK_ASSIGN_OR_RETURN(target, expression) \
  POTLUCK_ASSIGN_VIA(POTLUCK_JOIN(result_on_line_, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): declarations cannot be parenthesised.
#define POTLUCK_ASSIGN_VIA(result, target, expression) \
  auto result = (expression);                          \
  if (!result.ok()) return std::move(result).status(); \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#define POTLUCK_JOIN(left, right) POTLUCK_JOIN_EXPANDED(left, right)
#define POTLUCK_JOIN_EXPANDED(left, right) left##right
