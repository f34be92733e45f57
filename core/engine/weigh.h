// Gives each member of a group their say.

#pragma once

#include "absl/status/status.h"
#include "core/model/activity.h"
#include "core/model/group.h"
#include "core/model/model.h"

namespace potluck {

// Replaces the stated weights with the aggregation's, which sum to 1; attention also sets the
// in-group vectors. INVALID_ARGUMENT if the stated weights leave nobody a say.
absl::Status WeighMembers(const Model& model, v1::Aggregation aggregation,
                          const ActivityOptions& activity, Group& group);

}  // namespace potluck
