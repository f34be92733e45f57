#include "storage/tables/read_dataset.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/data/status.h"
#include "storage/tables/assemble.h"
#include "storage/tables/data_checks.h"
#include "storage/tables/table_files.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

absl::StatusOr<TableFiles> FindEventFiles(const TableOptions& options) {
  POTLUCK_ASSIGN_OR_RETURN(TableFiles files, FindTableFiles(options));
  if (!files[Table::kInteractions].empty() || !files[Table::kGroupInteractions].empty()) {
    return files;
  }
  if (options.data.empty()) {
    return absl::InvalidArgumentError("no interactions: pass DATA or --interactions FILE");
  }
  return absl::NotFoundError(absl::StrCat(
      Printable(options.data), ": has no interactions.csv, ratings.csv or group_interactions.csv",
      files.unused.empty() ? "" : ", only " + absl::StrJoin(files.unused, ", "),
      "; name the table with --interactions FILE"));
}

absl::Status NoEvents(const TableFiles& files, const std::vector<std::string>& notes) {
  const Table table =
      files[Table::kInteractions].empty() ? Table::kGroupInteractions : Table::kInteractions;
  return absl::InvalidArgumentError(
      absl::StrCat(files[table].front().name, ": has no rows to use; ",
                   notes.empty() ? "export it again" : absl::StrJoin(notes, "; ")));
}

void DropFuture(Time now, Tables& tables) {
  const auto in_future = [now](const auto& event) { return event.time > now; };
  const auto note = [&](std::size_t dropped, std::string_view noun) {
    if (dropped == 0) return;
    tables.notes.push_back(
        absl::StrCat("left out ", Counted(dropped, noun), " dated in the future"));
  };
  note(std::erase_if(tables.data.interactions, in_future), "interaction");
  note(std::erase_if(tables.data.outings, in_future), "outing");
}

TestEvent EventOf(const Dataset& data, std::span<const UserIndex> members, ItemIndex item,
                  Time time) {
  TestEvent event{.item_id = data.catalogue.id(item), .time = time};
  std::vector<std::string>& ids = event.member_ids;
  for (const UserIndex member : members) ids.push_back(data.users[member]);
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return event;
}

TestSet TestSetOf(Assembly assembly, Time now) {
  const Dataset& data = assembly.tables.data;
  TestSet set;
  const auto add = [now](TestEvent event, std::size_t position, Negatives& negatives,
                         std::vector<TestEvent>& events) {
    if (auto entry = negatives.extract(position)) event.negative_ids = std::move(entry.mapped());
    if (event.time <= now) events.push_back(std::move(event));
  };
  for (std::size_t position = 0; position < data.interactions.size(); ++position) {
    const Interaction& row = data.interactions[position];
    TestEvent event = EventOf(data, {&row.user, 1}, row.item, row.time);
    event.rating = row.rating;
    add(std::move(event), position, assembly.interaction_negatives, set.interactions);
  }
  for (std::size_t position = 0; position < data.outings.size(); ++position) {
    const Outing& outing = data.outings[position];
    add(EventOf(data, data.MembersOf(outing), outing.item, outing.time), position,
        assembly.outing_negatives, set.outings);
  }
  return set;
}

}  // namespace

absl::StatusOr<Tables> ReadDataset(const TableOptions& options) {
  POTLUCK_ASSIGN_OR_RETURN(const TableFiles files, FindEventFiles(options));
  POTLUCK_ASSIGN_OR_RETURN(Assembly assembly, Assemble(files, options));
  Tables& tables = assembly.tables;
  DropFuture(options.now, tables);
  for (const TableSummary& summary : tables.summaries) {
    tables.notes.append_range(NotesOn(summary));
  }
  if (tables.data.interactions.empty() && tables.data.outings.empty()) {
    return NoEvents(files, tables.notes);
  }
  tables.notes.append_range(NotesOnValues(tables.data));
  if (!files[Table::kGroups].empty() && files[Table::kGroupInteractions].empty()) {
    tables.notes.emplace_back("the groups table is of no use without group_interactions");
  }
  if (!files.unused.empty()) {
    tables.notes.push_back("not read: " + absl::StrJoin(files.unused, ", "));
  }
  return std::move(tables);
}

absl::StatusOr<TestSet> ReadTestSet(const TableOptions& training,
                                    const std::filesystem::path& test_dir) {
  POTLUCK_ASSIGN_OR_RETURN(TableFiles files, FindEventFiles({.data = test_dir}));
  files[Table::kFriends].clear();
  files[Table::kItems].clear();
  if (files[Table::kGroups].empty() && !files[Table::kGroupInteractions].empty()) {
    POTLUCK_ASSIGN_OR_RETURN(const TableFiles training_files, FindTableFiles(training));
    files[Table::kGroups] = training_files[Table::kGroups];
  }
  POTLUCK_ASSIGN_OR_RETURN(Assembly assembly, Assemble(files, training));
  TestSet set = TestSetOf(std::move(assembly), training.now);
  if (set.interactions.empty() && set.outings.empty()) return NoEvents(files, {});
  return set;
}

}  // namespace potluck
