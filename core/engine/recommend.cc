#include "core/engine/recommend.h"

#include <utility>
#include <vector>

#include "core/data/status.h"
#include "core/engine/page.h"
#include "core/engine/rank.h"

namespace potluck {

absl::StatusOr<v1::RecommendForGroupResponse> Recommend(const Model& model,
                                                        const MemberSource& members,
                                                        const v1::RecommendForGroupRequest& request,
                                                        Deadline deadline) {
  POTLUCK_ASSIGN_OR_RETURN(PagePlan page, PlanPage(model, members, request));
  POTLUCK_ASSIGN_OR_RETURN(const std::vector<ScoredItem> list, Rank(model, page.plan, deadline));
  return WritePage(model, request, std::move(page), list);
}

}  // namespace potluck
