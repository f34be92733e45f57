// The flags of every command that reads tables.

#pragma once

#include "cli/command.h"
#include "storage/tables/read_dataset.h"
#include "storage/tables/read_groups.h"

namespace potluck {

// Declares DATA, the single-table flags and those that say how the files are written.
void AddTableFlags(Command& command, TableOptions& options);

// Declares only the flags that apply to any table: --columns, --encoding and --skip-bad-rows.
void AddReadingFlags(Command& command, TableOptions& options);

// ReadDataset, except that a command line without tables or with a malformed --columns is a
// wrong call.
absl::StatusOr<Tables> ReadTables(const TableOptions& options);

// ReadTables and ReadGroups, with their notes on standard error.
absl::StatusOr<Dataset> ReadTablesAloud(const TableOptions& options);
absl::StatusOr<std::vector<NamedGroup>> ReadGroupsAloud(const TableOptions& options);

}  // namespace potluck
