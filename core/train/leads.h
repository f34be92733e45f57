// The items that each user's surroundings point to. Worked out once, they cost a request little.

#pragma once

#include <vector>

#include "core/data/training_set.h"
#include "core/model/member.h"

namespace potluck {

// By UserIndex, each sorted by item.
using LeadsByUser = std::vector<std::vector<Lead>>;

// For each user, the items most often liked together with their own.
LeadsByUser SimilarItems(const TrainingSet& data);

// For each user, the items most liked by their friends and by those whom they have been out with.
LeadsByUser FriendsItems(const TrainingSet& data);

}  // namespace potluck
