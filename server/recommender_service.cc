#include "server/recommender_service.h"

#include <spdlog/spdlog.h>

#include <chrono>
#include <cstddef>

#include "core/data/status.h"
#include "core/engine/recommend.h"
#include "server/request_parsing.h"

namespace potluck {
namespace {

// Only these failures are logged. The others' messages may quote the caller's ids.
bool IsOurFault(const absl::Status& status) {
  return absl::IsInternal(status) || absl::IsDataLoss(status);
}

}  // namespace

absl::StatusOr<v1::RecommendForGroupResponse> RecommenderService::RecommendForGroup(
    std::string_view request_bytes, Deadline deadline) const {
  const auto start = std::chrono::steady_clock::now();
  absl::StatusOr<v1::RecommendForGroupResponse> reply = Answer(request_bytes, deadline);
  metrics_.CountCall(Method::kRecommendForGroup, reply.status().code(),
                     std::chrono::steady_clock::now() - start);
  if (reply.ok()) {
    const std::size_t unknown = reply->unknown_member_ids_size();
    metrics_.CountGroup(reply->member_weights_size() + unknown, unknown);
  } else if (IsOurFault(reply.status())) {
    spdlog::error("RecommendForGroup failed: {}", reply.status().ToString());
  }
  return reply;
}

absl::StatusOr<v1::RecommendForGroupResponse> RecommenderService::Answer(
    std::string_view request_bytes, Deadline deadline) const {
  if (deadline <= Deadline::clock::now()) {
    return absl::DeadlineExceededError("the deadline passed before a worker was free");
  }
  v1::RecommendForGroupRequest request;
  POTLUCK_RETURN_IF_ERROR(ParseRequest(request_bytes, request));
  const ServedModel::Handle served = model_.Current();
  return Recommend(served->model, *served->members, request, deadline);
}

}  // namespace potluck
