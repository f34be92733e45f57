// Stochastic gradient descent for timeSVD++, a user at a time.

#pragma once

#include "core/train/timesvd/parameters.h"
#include "core/train/timesvd/rating_table.h"
#include "core/train/timesvd/trainer.h"

namespace potluck {

// Takes one step for each of the user's ratings, down the gradient of half its squared error plus
// half of penalty · term² for each term in its prediction. Every rate is multiplied by `pace`.
// Takes time linear in the ratings, although each of them moves all of the user's y_j.
void DescendUser(const RatingTable& table, UserIndex user, const TimeSvdSteps& steps, float pace,
                 SvdParameters& parameters);

}  // namespace potluck
