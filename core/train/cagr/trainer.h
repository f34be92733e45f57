// Trains CAGR (Yin et al., "Overcoming Data Sparsity in Group Recommendation").

#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/data/matrix.h"
#include "core/data/progress.h"
#include "core/data/training_set.h"
#include "core/model/attention.h"
#include "core/train/cagr/options.h"

namespace potluck {

struct CagrModel {
  Matrix users;  // By UserIndex, after the convolution.
  Matrix items;  // By ItemIndex.
  std::vector<float> item_biases;
  std::optional<Attention> attention;  // Absent without outings.
  std::size_t steps = 0;               // The length of training that gave these parameters.
};

// The result depends on the seed but not on the number of threads. Fails if training diverges.
absl::StatusOr<CagrModel> TrainCagr(const TrainingSet& data, const HeldOut& held_out,
                                    const CagrOptions& options, const ProgressSink& progress);

class GroupPooling;

struct PooledModel {
  CagrModel model;                            // Without attention.
  std::optional<std::vector<float>> pooling;  // Its parameters; absent if no group was trained on.
};

// The same training with another aggregating function in the place of attention.
absl::StatusOr<PooledModel> TrainWithPooling(const GroupPooling& pooling, const TrainingSet& data,
                                             const HeldOut& held_out, const CagrOptions& options,
                                             const ProgressSink& progress);

}  // namespace potluck
