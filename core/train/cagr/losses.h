// How well the choosers' vectors pick out the items that they chose.

#pragma once

#include <vector>

#include "core/data/matrix.h"
#include "core/train/cagr/batch.h"
#include "core/train/cagr/options.h"
#include "core/train/cagr/parameters.h"

namespace potluck {

struct BatchLoss {
  double value = 0;  // Summed over the examples, with the penalty.
  Matrix chooser_gradients;
  std::vector<RowGradients> item_gradients;
};

// `choosers` has a row for each of the batch's choosers, and `items` is CagrParameters::items.
BatchLoss MeasureLoss(const CagrBatch& batch, const Matrix& choosers, const Matrix& items,
                      const CagrOptions& options);

}  // namespace potluck
