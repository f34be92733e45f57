// Each function adds one subcommand, and lives in the file of that name.

#pragma once

#include "cli/command.h"

namespace potluck {}  // namespace potluck
