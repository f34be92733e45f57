// Vectors for the users and items that training had nothing to learn from.

#pragma once

#include <span>
#include <vector>

#include "core/data/matrix.h"
#include "core/data/training_set.h"
#include "core/model/time_svd.h"

namespace potluck {

// An item without events gets the mean factors of the liked items that share its tags, or zeros.
// An item that nobody likes gets the CAGR bias of the least liked ones.
void FillColdItems(const TrainingSet& data, Matrix& factors, Matrix& biases);

// A user who likes nothing gets the mean taste of their friends or, if they have events but no such
// friends, of everyone. One without events gets their friends' rating factors; `ratings` is by
// user, or empty. Returns which users now have anything to go on.
std::vector<bool> FillColdUsers(const TrainingSet& data, Matrix& tastes,
                                std::span<RatingTerms> ratings);

}  // namespace potluck
