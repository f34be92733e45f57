// Trains CAGR (Yin et al., "Overcoming Data Sparsity in Group Recommendation").

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/data/matrix.h"
#include "core/data/progress.h"
#include "core/data/training_set.h"
#include "core/model/attention.h"

namespace potluck {

struct CagrOptions {
  std::uint64_t seed = 1;
  // How long to train. Unset: until held-out events stop improving or, with none, a length that
  // suits the size of the data.
  std::optional<std::size_t> steps;
};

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

}  // namespace potluck
