// What --columns says.

#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "storage/tables/schema.h"

namespace potluck {

struct ColumnChoice {
  std::string name;                     // Empty if the role is to have no column.
  std::optional<std::size_t> position;  // From 0, if `name` is a number.
  bool binding = true;                  // If not, it holds only where a header has that name.
};

using ColumnChoices = ByRole<std::optional<ColumnChoice>>;

// The choices for `table` among comma-separated lists of ROLE=NAME, ROLE=POSITION, ROLE=, or just
// ROLE (the column at that place in the list; "-" skips one). ROLE may start with "TABLE.".
// Without that, a choice binds the first table that has the role, and a name is tried in the rest.
absl::StatusOr<ColumnChoices> ChoicesFor(Table table, std::span<const std::string> lists);

}  // namespace potluck
