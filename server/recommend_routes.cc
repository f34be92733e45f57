#include "server/recommend_routes.h"

#include <cstddef>

#include "core/engine/batch.h"
#include "core/engine/recommend.h"

namespace potluck {
namespace {

void Count(const v1::RecommendForGroupResponse& reply, Metrics& metrics) {
  const std::size_t unknown = reply.unknown_member_ids_size();
  metrics.CountGroup(reply.member_weights_size() + unknown, unknown);
}

}  // namespace

std::vector<Route> RecommendRoutes(const ServedModels& models, Metrics& metrics) {
  const auto one = [&](const v1::RecommendForGroupRequest& request,
                       Deadline deadline) -> absl::StatusOr<v1::RecommendForGroupResponse> {
    POTLUCK_ASSIGN_OR_RETURN(const VersionChoice choice, ChoiceOf(request));
    POTLUCK_ASSIGN_OR_RETURN(const VersionHandle served, models.For(choice));
    auto reply = Recommend(served->model, *served->members, request, deadline);
    if (reply.ok()) Count(*reply, metrics);
    return reply;
  };
  const ModelFinder find = [&models](const VersionChoice& choice) -> absl::StatusOr<FoundModel> {
    POTLUCK_ASSIGN_OR_RETURN(const VersionHandle served, models.For(choice));
    return FoundModel{{served, &served->model}, served->members.get()};
  };
  const auto many = [find, &metrics](const v1::BatchRecommendForGroupsRequest& batch,
                                     Deadline deadline) {
    auto reply = RecommendBatch(find, batch, deadline);
    if (!reply.ok()) return reply;
    for (const v1::GroupResult& result : reply->results()) {
      if (result.has_response()) Count(result.response(), metrics);
    }
    return reply;
  };
  return {RouteFor<v1::RecommendForGroupRequest>(Right::kRead, one),
          RouteFor<v1::BatchRecommendForGroupsRequest>(Right::kRead, many)};
}

}  // namespace potluck
