// A group's list as people read it in a terminal.

#pragma once

#include <string>

#include "potluck/v1/recommender.pb.h"

namespace potluck {

// The items with any explanations, the members' weights, what was unknown, and what was used.
std::string ToTable(const v1::RecommendForGroupResponse& reply);

}  // namespace potluck
