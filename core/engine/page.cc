#include "core/engine/recommend.h"

#include <cstddef>
#include <utility>
#include <vector>

#include "core/data/status.h"
#include "core/engine/explain.h"
#include "core/engine/plan.h"
#include "core/engine/rank.h"

namespace potluck {
namespace {

using Response = v1::RecommendForGroupResponse;

Response Describe(const Model& model, const Plan& plan) {
  Response response;
  for (const GroupMember& one : plan.group.members) {
    v1::MemberWeight& weight = *response.add_member_weights();
    weight.set_member_id(one.id);
    weight.set_weight(one.weight);
  }
  const Unknowns& unknown = plan.unknown;
  response.mutable_unknown_member_ids()->Add(unknown.member_ids.begin(), unknown.member_ids.end());
  response.mutable_unknown_item_ids()->Add(unknown.item_ids.begin(), unknown.item_ids.end());
  response.mutable_unknown_tags()->Add(unknown.tags.begin(), unknown.tags.end());
  response.set_model_version(model.version);
  response.set_scorer(plan.scorer);
  response.set_aggregation(plan.aggregation);
  response.set_seen_policy(plan.seen_policy);
  if (plan.group.time != kNoTime) response.mutable_time()->set_seconds(plan.group.time);
  return response;
}

}  // namespace

absl::StatusOr<Response> Recommend(const Model& model, const MemberSource& members,
                                   const v1::RecommendForGroupRequest& request, Deadline deadline) {
  POTLUCK_ASSIGN_OR_RETURN(const Plan plan, MakePlan(model, members, request));
  POTLUCK_ASSIGN_OR_RETURN(const std::vector<ScoredItem> list, Rank(model, plan, deadline));
  std::vector<v1::Explanation> explanations;
  if (request.explain()) explanations = Explain(model, plan, list);

  Response response = Describe(model, plan);
  for (std::size_t place = 0; place < list.size(); ++place) {
    v1::RecommendedItem& item = *response.add_items();
    item.set_item_id(model.catalogue.id(list[place].item));
    item.set_score(list[place].score);
    item.set_title(model.catalogue.details(list[place].item).title);
    if (request.explain()) *item.mutable_explanation() = std::move(explanations[place]);
  }
  return response;
}

}  // namespace potluck
