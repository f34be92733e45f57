// Approximations of the two methods that DMA is compared with and that Potluck does not serve. They
// follow second-hand descriptions, not their authors' papers or code.

#pragma once

#include <span>
#include <vector>

#include "core/data/random.h"
#include "core/model/time_svd.h"
#include "core/study/dma_metrics.h"
#include "core/train/timesvd/trainer.h"

namespace potluck {

// WBF: treats the group as one user of a plain SVD model, whose factors and bias are a ridge
// regression on the members' mean ratings. An item weighs (the share of members who rated it) /
// (1 + the deviation of their ratings), and `penalty`, above 0, is per unit of weight. Requires at
// least one rating.
RatingTerms FitWbfGroup(const TimeSvdModel& svd, std::span<const TrueRatings> members,
                        float penalty);

// MCS: each member's contribution, which sums to 1. On a random pair of the group's items every
// member is a point, with 0 for no rating. Those on the two edges of the cone that holds all the
// points can express the others, and share the credit for that pair.
std::vector<double> McsWeights(std::span<const TrueRatings> members, Random& random);

}  // namespace potluck
