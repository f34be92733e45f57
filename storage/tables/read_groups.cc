#include "storage/tables/read_groups.h"

#include <algorithm>
#include <utility>

#include "core/data/status.h"
#include "storage/tables/read_table.h"
#include "storage/tables/table_files.h"
#include "storage/tables/text.h"

namespace potluck {

absl::StatusOr<GroupsTable> ReadGroups(const TableOptions& options) {
  POTLUCK_ASSIGN_OR_RETURN(const TableFiles files, FindTableFiles({.groups = options.groups}));
  IdTable<GroupIndex> ids;
  std::vector<NamedGroup> groups;
  const auto add = [&](const Row& row) {
    const std::size_t index = Ordinal(ids.Intern(row.group));
    if (index == groups.size()) groups.push_back({.id = std::string(row.group)});
    for (const std::string_view user : row.users) groups[index].member_ids.emplace_back(user);
    return absl::OkStatus();
  };
  TimeColumn times(options.time_format);
  POTLUCK_ASSIGN_OR_RETURN(const TableSummary summary,
                           ReadTable(Table::kGroups, files[Table::kGroups], options, times, add));
  if (groups.empty()) return absl::InvalidArgumentError(Printable(options.groups) + ": is empty");
  for (NamedGroup& group : groups) {
    std::vector<std::string>& members = group.member_ids;
    std::ranges::sort(members);
    members.erase(std::unique(members.begin(), members.end()), members.end());
  }
  return GroupsTable{std::move(groups), NotesOn(summary)};
}

}  // namespace potluck
