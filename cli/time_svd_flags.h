// The flags that choose the rating model and its settings, shared by the commands that train.

#pragma once

#include <string>

#include "cli/command.h"
#include "core/train/timesvd/trainer.h"

namespace potluck {

struct TimeSvdFlags {
  std::string variant = "timesvd++";
  TimeSvdOptions options;
  float rate_scale = 1;
  float penalty_scale = 1;
};

// Declares the `--svd-...` options.
void AddTimeSvdFlags(Command& command, TimeSvdFlags& flags);

// Leaves the seed at its default.
TimeSvdOptions TimeSvdOptionsFrom(const TimeSvdFlags& flags);

}  // namespace potluck
