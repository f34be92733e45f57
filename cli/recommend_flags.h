// The flags that make up a RecommendForGroup request.

#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/command.h"
#include "potluck/v1/recommender.pb.h"

namespace potluck {

// As typed. An empty string leaves the choice to the model.
struct RecommendFlags {
  std::vector<std::string> members;
  std::vector<std::string> guests;
  std::vector<std::string> weights;
  int limit = 10;
  std::string scorer;
  std::string aggregation;
  std::string seen_policy;
  std::string time;
  int window_days = 90;
  double smoothing = 0;
  std::vector<std::string> candidates;
  std::vector<std::string> excluded;
  std::vector<std::string> all_tags;
  std::vector<std::string> any_tags;
  std::vector<std::string> no_tags;
  std::optional<std::string> page_token;  // May be empty, as a loop over pages starts out.
  std::string model;
  bool explain = false;
};

void AddRecommendFlags(Command& command, RecommendFlags& flags);

// Fails with a WrongCall unless the flags make a valid request.
absl::StatusOr<v1::RecommendForGroupRequest> ToRequest(const RecommendFlags& flags);

}  // namespace potluck
