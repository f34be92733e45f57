// A request once it is validated, looked up and given its defaults.

#pragma once

#include <cstddef>
#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "core/model/group.h"
#include "core/model/model.h"
#include "core/search/item_set.h"

namespace potluck {

// What a request named and the model does not know.
struct Unknowns {
  std::set<std::string> member_ids;
  std::set<std::string> item_ids;
  std::set<std::string> tags;
};

struct Plan {
  Group group;  // The known members by id, then the guests, with their weights.
  v1::Scorer scorer = v1::SCORER_BLEND;
  v1::Aggregation aggregation = v1::AGGREGATION_AVERAGE;
  v1::SeenPolicy seen_policy = v1::SEEN_POLICY_KEEP;
  SignalWeights weights{};  // The scorer's.
  ItemSet allowed;          // The items that pass every filter.
  std::size_t limit = 0;
  Unknowns unknown;
};

// Fails as Recommend does.
absl::StatusOr<Plan> MakePlan(const Model& model, const MemberSource& members,
                              const v1::RecommendForGroupRequest& request);

// Whether the aggregation is a weighted mean, which one scan serves whatever the group's size.
bool IsWeightedMean(v1::Aggregation aggregation);

}  // namespace potluck
