// The flags of every command that reads tables.

#pragma once

#include "cli/command.h"
#include "storage/tables/table_options.h"

namespace potluck {

// Declares DATA, the single-table flags and those that say how the files are written.
void AddTableFlags(Command& command, TableOptions& options);

}  // namespace potluck
