// DMA's experiments (Jia et al. 2021, section 5.4): the comparison, and its three sweeps.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/data/dataset.h"
#include "core/data/progress.h"
#include "core/eval/estimate.h"

namespace potluck {

struct DmaStudyOptions {
  std::uint64_t seed = 1;
  std::size_t groups = 500;  // Of each kind and size; at least 1.
};

// One measure of every method, under each of several settings.
struct DmaTable {
  struct Row {
    std::string method;
    std::vector<Estimate> values;  // One for each setting.
  };

  std::string name;  // Fit for a file.
  std::string title;
  std::string axis;  // What the settings are of.
  std::vector<std::string> settings;
  std::vector<Row> rows;
  // DMA less timeSVD++ with the average, on the same groups: what the activity weights add.
  std::vector<Estimate> gains;
};

struct DmaStudy {
  struct RatingError {
    std::string model;
    double rmse = 0;
  };

  std::vector<RatingError> rating_errors;  // On the test ratings.
  std::vector<DmaTable> tables;
};

// The result does not depend on the number of threads. Fails if the data has too few dated
// ratings, or too few users for the largest group.
absl::StatusOr<DmaStudy> RunDmaStudy(Dataset tables, const DmaStudyOptions& options,
                                     const ProgressSink& progress = IgnoreProgress);

}  // namespace potluck
