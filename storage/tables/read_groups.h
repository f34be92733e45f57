// Reads a groups table on its own.

#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "storage/tables/table_options.h"

namespace potluck {

struct NamedGroup {
  std::string id;
  std::vector<std::string> member_ids;  // Sorted and distinct.
};

// The groups in `options.groups`, in the order of their first rows. Fails if there are none.
absl::StatusOr<std::vector<NamedGroup>> ReadGroups(const TableOptions& options);

}  // namespace potluck
