#include "server/recommend_routes.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "core/engine/batch.h"
#include "core/engine/recommend.h"

namespace potluck {
namespace {

void Count(const v1::RecommendForGroupResponse& reply, Metrics& metrics) {
  const std::size_t unknown = reply.unknown_member_ids_size();
  metrics.CountGroup(reply.member_weights_size() + unknown, unknown);
}

}  // namespace

std::vector<Route> RecommendRoutes(const ServedModels& models, LiveStore& live, Metrics& metrics) {
  const auto one = [&](const v1::RecommendForGroupRequest& request,
                       Deadline deadline) -> absl::StatusOr<v1::RecommendForGroupResponse> {
    POTLUCK_ASSIGN_OR_RETURN(const VersionChoice choice, ChoiceOf(request));
    POTLUCK_ASSIGN_OR_RETURN(const ReadPass pass, live.BeginRead(request.min_log_position()));
    POTLUCK_ASSIGN_OR_RETURN(const VersionHandle served, models.For(choice));
    auto reply = Recommend(served->model, *served->members, request, deadline);
    if (reply.ok()) Count(*reply, metrics);
    return reply;
  };
  const ModelFinder find = [&models](const VersionChoice& choice) -> absl::StatusOr<FoundModel> {
    POTLUCK_ASSIGN_OR_RETURN(const VersionHandle served, models.For(choice));
    return FoundModel{{served, &served->model}, served->members.get()};
  };
  const auto many = [find, &live, &metrics](
                        const v1::BatchRecommendForGroupsRequest& batch,
                        Deadline deadline) -> absl::StatusOr<v1::BatchRecommendForGroupsResponse> {
    std::uint64_t position = 0;
    for (const auto& request : batch.requests()) {
      position = std::max(position, request.min_log_position());
    }
    POTLUCK_ASSIGN_OR_RETURN(const ReadPass pass, live.BeginRead(position));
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
