#include "core/engine/page.h"

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "core/data/status.h"
#include "core/engine/explain.h"

namespace potluck {
namespace {

using Request = v1::RecommendForGroupRequest;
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

absl::StatusOr<PagePlan> PlanPage(const Model& model, const MemberSource& members,
                                  const Request& request) {
  PagePlan page;
  POTLUCK_ASSIGN_OR_RETURN(page.earlier, ReadEarlierPages(model, request));
  std::optional<Request> pinned;
  if (page.earlier.time != kNoTime) {
    pinned.emplace(request).mutable_time()->set_seconds(page.earlier.time);
  }
  POTLUCK_ASSIGN_OR_RETURN(page.plan, MakePlan(model, members, pinned ? *pinned : request));
  for (const std::string& id : page.earlier.shown_item_ids) {
    if (const std::optional<ItemIndex> item = model.catalogue.Find(id))
      page.plan.allowed.Remove(*item);
  }
  return page;
}

Response WritePage(const Model& model, const Request& request, PagePlan page,
                   std::span<const ScoredItem> list) {
  const Plan& plan = page.plan;
  std::vector<v1::Explanation> explanations;
  if (request.explain()) explanations = Explain(model, plan, list);

  Response response = Describe(model, plan);
  for (std::size_t place = 0; place < list.size(); ++place) {
    v1::RecommendedItem& item = *response.add_items();
    item.set_item_id(model.catalogue.id(list[place].item));
    item.set_score(list[place].score);
    item.set_title(std::string(model.catalogue.title(list[place].item)));
    if (request.explain()) *item.mutable_explanation() = std::move(explanations[place]);
  }
  if (plan.allowed.Count() > list.size()) {
    page.earlier.time = plan.group.time;
    std::vector<std::string>& shown = page.earlier.shown_item_ids;
    shown.reserve(shown.size() + list.size());
    for (const v1::RecommendedItem& item : response.items()) shown.push_back(item.item_id());
    response.set_next_page_token(TokenAfter(model, request, std::move(page.earlier)));
  }
  return response;
}

}  // namespace potluck
