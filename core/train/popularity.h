// The item biases that are counted rather than trained.

#pragma once

#include "core/data/matrix.h"
#include "core/data/training_set.h"

namespace potluck {

// Fills the rows of `biases` for popularity, recent popularity and the share of outings.
void SetPopularity(const TrainingSet& data, Matrix& biases);

}  // namespace potluck
