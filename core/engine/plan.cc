#include "core/engine/plan.h"

#include "absl/strings/str_cat.h"
#include "core/data/status.h"
#include "core/engine/filter.h"
#include "core/engine/gather.h"
#include "core/engine/validate.h"
#include "core/engine/weigh.h"
#include "core/model/scorer.h"

namespace potluck {
namespace {

using Request = v1::RecommendForGroupRequest;

v1::Aggregation AggregationOf(const Model& model, v1::Scorer scorer, const Request& request) {
  if (request.aggregation() != v1::AGGREGATION_UNSPECIFIED) return request.aggregation();
  return StatesWeights(request) ? v1::AGGREGATION_WEIGHTED : DefaultAggregation(model, scorer);
}

absl::Status CheckWork(const Plan& plan, bool explain) {
  const std::size_t members = plan.group.members.size();
  if ((explain || plan.aggregation == v1::AGGREGATION_FAIR) &&
      members * plan.limit > kMaxMemberResults) {
    return absl::InvalidArgumentError(
        absl::StrCat("limit: members times limit is ", members * plan.limit,
                     ", but fair lists and explanations allow ", kMaxMemberResults));
  }
  if (!IsWeightedMean(plan.aggregation) && members * plan.allowed.Count() > kMaxMemberItems) {
    return absl::InvalidArgumentError(absl::StrCat(
        "aggregation: members times eligible items is ", members * plan.allowed.Count(),
        ", but it allows ", kMaxMemberItems, "; give candidates, or use a weighted mean"));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Plan> MakePlan(const Model& model, const MemberSource& members,
                              const Request& request) {
  POTLUCK_RETURN_IF_ERROR(Validate(request));
  Plan plan;
  plan.scorer = request.scorer() == v1::SCORER_UNSPECIFIED ? v1::SCORER_BLEND : request.scorer();
  plan.aggregation = AggregationOf(model, plan.scorer, request);
  plan.seen_policy = request.seen_policy() == v1::SEEN_POLICY_UNSPECIFIED
                         ? model.defaults.seen_policy
                         : request.seen_policy();
  plan.limit = static_cast<std::size_t>(request.limit() == 0 ? kDefaultLimit : request.limit());
  POTLUCK_RETURN_IF_ERROR(CheckSupported(model, plan.scorer));
  POTLUCK_RETURN_IF_ERROR(CheckSupported(model, plan.aggregation));

  POTLUCK_ASSIGN_OR_RETURN(plan.group, GatherGroup(model, members, request, plan.unknown));
  if (plan.group.members.empty()) {
    plan.scorer = v1::SCORER_POPULARITY;
    plan.aggregation = v1::AGGREGATION_AVERAGE;
  }
  plan.weights = WeightsOf(model, plan.scorer);
  plan.allowed = AllowedItems(model, request, plan.unknown);
  RemoveSeen(plan.group, plan.seen_policy, plan.allowed);
  POTLUCK_RETURN_IF_ERROR(CheckWork(plan, request.explain()));

  ActivityOptions activity{.smoothing = request.activity_smoothing()};
  if (request.activity_window_days() > 0) activity.window_days = request.activity_window_days();
  POTLUCK_RETURN_IF_ERROR(WeighMembers(model, plan.aggregation, activity, plan.group));
  return plan;
}

bool IsWeightedMean(v1::Aggregation aggregation) {
  return aggregation != v1::AGGREGATION_LEAST_MISERY &&
         aggregation != v1::AGGREGATION_MOST_PLEASURE && aggregation != v1::AGGREGATION_FAIR;
}

}  // namespace potluck
