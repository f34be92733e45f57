// The flags of every command that reads tables.

#pragma once

#include "cli/command.h"
#include "storage/tables/read_dataset.h"

namespace potluck {

// Declares DATA, the single-table flags and those that say how the files are written.
void AddTableFlags(Command& command, TableOptions& options);

// ReadDataset, except that a command line without tables or with a malformed --columns is a
// wrong call.
absl::StatusOr<Tables> ReadTables(const TableOptions& options);

// ReadTables, with its notes on standard error.
absl::StatusOr<Dataset> ReadTablesAloud(const TableOptions& options);

}  // namespace potluck
