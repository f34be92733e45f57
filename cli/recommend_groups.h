// `potluck recommend --groups`: a list for every group of a table.

#pragma once

#include <functional>
#include <span>

#include "absl/status/statusor.h"
#include "potluck/v1/recommender.pb.h"
#include "storage/tables/read_groups.h"

namespace potluck {

struct BulkJob {
  std::span<const NamedGroup> groups;
  v1::RecommendForGroupRequest settings;  // Each group gives its own members.
  bool json = false;
  // Called from many threads.
  std::function<absl::StatusOr<v1::BatchRecommendForGroupsResponse>(
      const v1::BatchRecommendForGroupsRequest&)>
      answer;
};

// Prints CSV or JSON lines in the order of the groups. A group that fails is named on standard
// error, and fails the job only after the others are printed.
absl::Status PrintLists(const BulkJob& job);

}  // namespace potluck
