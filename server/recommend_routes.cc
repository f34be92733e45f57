#include "server/recommend_routes.h"

#include <cstddef>

#include "core/engine/recommend.h"

namespace potluck {

std::vector<Route> RecommendRoutes(const ServedModel& model, Metrics& metrics) {
  const auto recommend = [&](const v1::RecommendForGroupRequest& request, Deadline deadline) {
    const ServedModel::Handle served = model.Current();
    auto reply = Recommend(served->model, *served->members, request, deadline);
    if (reply.ok()) {
      const std::size_t unknown = reply->unknown_member_ids_size();
      metrics.CountGroup(reply->member_weights_size() + unknown, unknown);
    }
    return reply;
  };
  return {RouteFor<v1::RecommendForGroupRequest>(Right::kRead, recommend)};
}

}  // namespace potluck
