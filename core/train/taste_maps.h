// Learns how a few likes point to a taste, which is how guests are folded in.

#pragma once

#include <span>
#include <vector>

#include "core/data/training_set.h"
#include "core/model/model.h"

namespace potluck {

// For each block of `model.items`, a ridge regression from the mean vector of three of a user's
// likes to that user's trained vector: their row of `tastes`, or their `ratings` factors.
std::vector<TasteMap> FitTasteMaps(const TrainingSet& data, const Model& model,
                                   const Matrix& tastes, std::span<const RatingTerms> ratings);

}  // namespace potluck
