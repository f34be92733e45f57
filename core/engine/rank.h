// Carries out a plan.

#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "core/engine/plan.h"
#include "core/search/top_n.h"

namespace potluck {

// The search that gives every item its score. Requires an aggregation other than fair.
Search SearchFor(const Model& model, const Plan& plan);

// The plan's list. Fails only with DEADLINE_EXCEEDED.
absl::StatusOr<std::vector<ScoredItem>> Rank(const Model& model, const Plan& plan,
                                             Deadline deadline = kNoDeadline);

}  // namespace potluck
