// Trains timeSVD++ (Koren 2009) on the latest rating of each user and item.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/data/matrix.h"
#include "core/data/progress.h"
#include "core/data/training_set.h"
#include "core/model/time_svd.h"

namespace potluck {

struct TimeSvdOptions {
  std::uint64_t seed = 1;
  // Unset: until held-out ratings stop improving or, with none, a length that suits most data.
  std::optional<std::size_t> epochs;
};

struct TimeSvdModel {
  RatingTimeline timeline;
  std::vector<RatingTerms> users;  // By UserIndex.
  Matrix items;                    // q_i, by ItemIndex; zeros for an item without ratings.
  std::vector<float> item_biases;  // b_i
  Matrix bin_biases;               // b_i,bin: a row per bin and a column per item.
  std::size_t epochs = 0;          // The length of training that gave these parameters.
};

// Requires ratings. The result depends on the seed but not on the number of threads. Fails if
// training diverges.
absl::StatusOr<TimeSvdModel> TrainTimeSvd(const TrainingSet& data, const HeldOut& held_out,
                                          const TimeSvdOptions& options,
                                          const ProgressSink& progress);

}  // namespace potluck
