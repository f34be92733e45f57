#include "core/engine/rank.h"

#include "core/engine/fair.h"
#include "core/engine/member_queries.h"
#include "core/model/query_builder.h"

namespace potluck {

Search SearchFor(const Model& model, const Plan& plan) {
  Search search;
  if (IsWeightedMean(plan.aggregation)) {
    search.queries.push_back(GroupQuery(model, plan.group, plan.weights, plan.allowed));
  } else {
    search.queries = BuildMemberQueries(model, plan).queries;
    if (plan.aggregation == v1::AGGREGATION_MOST_PLEASURE) search.combine = Combine::kMax;
  }
  return search;
}

absl::StatusOr<std::vector<ScoredItem>> Rank(const Model& model, const Plan& plan,
                                             Deadline deadline) {
  if (plan.aggregation == v1::AGGREGATION_FAIR) return FairList(model, plan, deadline);
  return TopN(model.items, SearchFor(model, plan), plan.allowed, plan.limit, deadline);
}

}  // namespace potluck
