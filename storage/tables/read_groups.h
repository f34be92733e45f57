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

struct GroupsTable {
  std::vector<NamedGroup> groups;  // In the order of their first rows.
  std::vector<std::string> notes;
};

// Reads `options.groups`. Fails if it has no groups.
absl::StatusOr<GroupsTable> ReadGroups(const TableOptions& options);

}  // namespace potluck
