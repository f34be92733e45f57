#include "cli/table_flags.h"

#include <iostream>
#include <utility>

#include "core/data/status.h"
#include "storage/tables/column_choices.h"

namespace potluck {
namespace {

void PrintNotes(const std::vector<std::string>& notes) {
  for (const std::string& note : notes) std::cerr << "note: " << note << '\n';
}

}  // namespace

void AddTableFlags(Command& command, TableOptions& options) {
  command.Option("DATA", options.data,
                 "A folder or zip of tables, or one file of interactions (- is standard input)");
  const auto add_table = [&command](const std::string& flag, std::string& path,
                                    const std::string& help) {
    command.Option(flag, path, help).Named("FILE");
  };
  add_table("--interactions", options.interactions, "Who had what: user, item, rating, timestamp");
  add_table("--groups", options.groups, "Who is in which group: group, user");
  add_table("--group-interactions", options.group_interactions,
            "What groups had together: group, item, timestamp");
  add_table("--friends", options.friends, "Who knows whom: user, friend");
  add_table("--items", options.items, "The catalogue: item, title, tags, available");
  command
      .Option("--time-format", options.time_format,
              "How times are written, as in '%d/%m/%Y', or 'excel' for day numbers")
      .Named("FORMAT");
  AddReadingFlags(command, options);
}

void AddReadingFlags(Command& command, TableOptions& options) {
  command
      .Option("--columns", options.columns,
              "Columns by name or position, as in user=Customer,item=2,items.title=Name")
      .Named("LIST");
  command.Option("--encoding", options.encoding, "The files' encoding, if it is not UTF-8")
      .Named("NAME");
  command.Flag("--skip-bad-rows", options.skip_bad_rows,
               "Count bad rows and leave them out, instead of stopping");
}

absl::StatusOr<Tables> ReadTables(const TableOptions& options) {
  if (options.data.empty() && options.interactions.empty() && options.group_interactions.empty()) {
    return WrongCall("pass DATA (a folder, a zip or a file), or --interactions FILE");
  }
  const absl::Status columns = ChoicesFor(Table::kInteractions, options.columns).status();
  if (!columns.ok()) return WrongCall(std::string(columns.message()));
  return ReadDataset(options);
}

absl::StatusOr<Dataset> ReadTablesAloud(const TableOptions& options) {
  POTLUCK_ASSIGN_OR_RETURN(Tables tables, ReadTables(options));
  PrintNotes(tables.notes);
  return std::move(tables.data);
}

absl::StatusOr<std::vector<NamedGroup>> ReadGroupsAloud(const TableOptions& options) {
  POTLUCK_ASSIGN_OR_RETURN(GroupsTable table, ReadGroups(options));
  PrintNotes(table.notes);
  return std::move(table.groups);
}

}  // namespace potluck
