// The flags of every command that trains a whole model.

#pragma once

#include <cstddef>
#include <optional>

#include "absl/status/statusor.h"
#include "cli/cagr_flags.h"
#include "cli/command.h"
#include "cli/time_svd_flags.h"
#include "core/train/trainer.h"

namespace potluck {

struct TrainFlags {
  std::size_t seed = 1;
  std::size_t threads = 1;
  std::optional<float> liked_from;
  CagrFlags cagr;
  TimeSvdFlags time_svd;
};

void AddTrainFlags(Command& command, TrainFlags& flags);

// Settings that do not go together are a WrongCall.
absl::StatusOr<TrainOptions> TrainOptionsFrom(const TrainFlags& flags);

}  // namespace potluck
