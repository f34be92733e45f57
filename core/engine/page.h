// The steps before and after ranking, which single requests and batches share.

#pragma once

#include <span>

#include "absl/status/statusor.h"
#include "core/engine/paging.h"
#include "core/engine/plan.h"
#include "core/search/top_n.h"

namespace potluck {

struct PagePlan {
  Plan plan;  // It allows nothing that `earlier` showed.
  EarlierPages earlier;
};

// Fails as Recommend does.
absl::StatusOr<PagePlan> PlanPage(const Model& model, const MemberSource& members,
                                  const v1::RecommendForGroupRequest& request);

v1::RecommendForGroupResponse WritePage(const Model& model,
                                        const v1::RecommendForGroupRequest& request, PagePlan page,
                                        std::span<const ScoredItem> list);

}  // namespace potluck
