// Whether people in this data return to what they have had.

#pragma once

#include "core/data/training_set.h"
#include "potluck/v1/recommender.pb.h"

namespace potluck {

// The strictest policy that would have hidden at most 2% of the data's outings or, where those are
// too few, of all its visits. Each visit is judged against the others, so none need be held out.
v1::SeenPolicy SeenPolicyFor(const TrainingSet& data);

}  // namespace potluck
