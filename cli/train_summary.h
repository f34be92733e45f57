// What `potluck train` prints.

#pragma once

#include <string>

#include "core/train/trainer.h"
#include "potluck/cli/results.pb.h"

namespace potluck {

// Leaves the version and whether it was activated to the caller.
cli::TrainResult ResultOf(const TrainingOutcome& outcome);

// The data, the validation figures beside the baselines, and what was chosen.
std::string SummaryOf(const cli::TrainResult& result);

}  // namespace potluck
