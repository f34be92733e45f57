// What the subcommands of `potluck study` share.

#pragma once

#include <filesystem>
#include <string>

#include "absl/status/status.h"
#include "cli/command.h"

namespace potluck {

void AddStudyCagr(Command study);
void AddStudyDma(Command study);

// Writes `svg` to NAME.svg in `folder`, which it makes if need be.
absl::Status SaveChart(const std::filesystem::path& folder, const std::string& name,
                       const std::string& svg);

}  // namespace potluck
