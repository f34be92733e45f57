// Item-to-item neighbours, summed for each user in advance so that they cost a request little.

#pragma once

#include <vector>

#include "core/data/training_set.h"
#include "core/model/member.h"

namespace potluck {

// By UserIndex, each sorted by item.
using LeadsByUser = std::vector<std::vector<Lead>>;

// For each user, the items most often liked together with their own.
LeadsByUser SimilarItems(const TrainingSet& data);

}  // namespace potluck
