// What a training run leaves for the node exporter's textfile collector.

#pragma once

#include <filesystem>

#include "absl/status/status.h"
#include "potluck/cli/results.pb.h"

namespace potluck {

// Replaces `file` atomically. `result` is empty if the run stored no version.
absl::Status WriteTrainMetrics(const std::filesystem::path& file, const cli::TrainResult& result,
                               bool succeeded, double seconds);

}  // namespace potluck
