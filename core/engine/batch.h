// Many requests at once, sharing their passes over the items.

#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "absl/status/statusor.h"
#include "core/engine/paging.h"
#include "core/model/member.h"
#include "core/model/model.h"
#include "core/search/top_n.h"

namespace potluck {

inline constexpr int kMaxBatchGroups = 1'000;

// What one batch may cost in all. Groups from the one that would pass a limit onwards get
// RESOURCE_EXHAUSTED, except that the first group is always tried.
inline constexpr std::size_t kMaxBatchMembers = 20'000;
inline constexpr std::size_t kMaxBatchScores = 1'000'000'000;  // Queries × eligible items.
inline constexpr std::size_t kMaxBatchResults = 100'000;  // Limit, × members if fair or explained.

struct FoundModel {
  std::shared_ptr<const Model> model;
  const MemberSource* members = nullptr;  // Lives as long as `model`.
};

// Asked once for each distinct choice in a batch, so a swap cannot fall between its groups.
using ModelFinder = std::function<absl::StatusOr<FoundModel>(const VersionChoice&)>;

// Each result is what Recommend would have returned. The whole fails only if it has too many
// groups, if the deadline passes, or if `find` says UNAVAILABLE.
absl::StatusOr<v1::BatchRecommendForGroupsResponse> RecommendBatch(
    const ModelFinder& find, const v1::BatchRecommendForGroupsRequest& batch,
    Deadline deadline = kNoDeadline);

}  // namespace potluck
