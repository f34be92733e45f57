// The Recommender service apart from its transport: deadline, model, engine, metrics and log.

#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "core/search/top_n.h"
#include "potluck/v1/recommender.pb.h"
#include "server/metrics.h"
#include "server/served_model.h"

namespace potluck {

// Safe to call from many threads. Calls run on the caller's thread.
class RecommenderService {
 public:
  // Both must outlive this.
  RecommenderService(const ServedModel& model, Metrics& metrics)
      : model_(model), metrics_(metrics) {}

  // Takes the request unparsed, so that a malformed one is refused and counted like any other.
  absl::StatusOr<v1::RecommendForGroupResponse> RecommendForGroup(std::string_view request_bytes,
                                                                  Deadline deadline) const;

 private:
  absl::StatusOr<v1::RecommendForGroupResponse> Answer(std::string_view request_bytes,
                                                       Deadline deadline) const;

  const ServedModel& model_;
  Metrics& metrics_;
};

}  // namespace potluck
