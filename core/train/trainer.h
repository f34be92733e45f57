// From tables to a model that is ready to serve.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/data/dataset.h"
#include "core/data/progress.h"
#include "core/train/gate.h"
#include "core/train/parts.h"

namespace potluck {

struct TrainOptions {
  std::uint64_t seed = 1;           // Replaces the seeds in `parts`.
  std::optional<float> liked_from;  // Unset: the middle of the rating scale.
  // The model's defaults. Unset: the active version's. Unspecified, or unset without an active
  // version: whatever suits the data.
  std::optional<v1::Aggregation> aggregation;
  std::optional<v1::SeenPolicy> seen_policy;
  PartOptions parts;
};

struct TrainingOutcome : TrainedModel {
  std::vector<std::string> objections;  // Why the model should not be activated, if at all.
};

// Trains what the data allows, on the threads that TBB is given: first a trial without some
// held-out events, which settles the lengths of training, the blend and the defaults, and then the
// same on everything. The result does not depend on the number of threads. Fails if nobody likes
// anything, if the data cannot support the aggregation that is asked for, or if training diverges.
absl::StatusOr<TrainingOutcome> Train(Dataset tables, const TrainOptions& options,
                                      const ProgressSink& progress = IgnoreProgress,
                                      const ActiveModel* active = nullptr);

}  // namespace potluck
