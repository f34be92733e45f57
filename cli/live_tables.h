// Brings the live data to the tables that a command has read.

#pragma once

#include <filesystem>

#include "absl/status/status.h"
#include "cli/server_flags.h"
#include "core/data/dataset.h"

namespace potluck {

// Adds the live events of `server`, unless its address is empty. Then takes out whoever was deleted
// there or in `store`. Says what it did on standard error.
absl::Status ApplyLiveData(const std::filesystem::path& store, const ServerFlags& server,
                           Dataset& data);

}  // namespace potluck
