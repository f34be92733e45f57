// Finds the people whom a request names.

#pragma once

#include "absl/status/statusor.h"
#include "core/engine/plan.h"

namespace potluck {

// The known members and guests, each with the weight that the request states for them, or 1.
// Adds the rest, and what guests like that the model lacks, to `unknown`.
absl::StatusOr<Group> GatherGroup(const Model& model, const MemberSource& members,
                                  const v1::RecommendForGroupRequest& request, Unknowns& unknown);

}  // namespace potluck
