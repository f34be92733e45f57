// From tables to a model that is ready to serve.

#pragma once

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "core/data/dataset.h"
#include "core/data/progress.h"
#include "core/model/member_table.h"
#include "core/model/model.h"
#include "core/train/cagr/trainer.h"
#include "core/train/timesvd/trainer.h"

namespace potluck {

struct TrainOptions {
  std::uint64_t seed = 1;
  std::optional<float> liked_from;  // Unset: the middle of the rating scale.
  CagrOptions cagr;
  TimeSvdOptions time_svd;
};

struct TrainedModel {
  Model model;
  MemberTable members;
};

// Trains what the data allows, on the threads that TBB is given.
absl::StatusOr<TrainedModel> Train(Dataset tables, const TrainOptions& options,
                                   const ProgressSink& progress = IgnoreProgress);

}  // namespace potluck
