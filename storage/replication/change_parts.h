// A change that is too large for one message, as several that have the same effect in a row.

#pragma once

#include <cstddef>
#include <vector>

#include "absl/status/statusor.h"
#include "potluck/store/changes.pb.h"

namespace potluck {

// At least one, and none over `most_bytes`. INVALID_ARGUMENT if a single event or edit is.
absl::StatusOr<std::vector<store::Change>> PartsOf(const store::Change& whole,
                                                   std::size_t most_bytes);

}  // namespace potluck
