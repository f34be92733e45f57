// A request in, a list out: the one path that the server, the command line and evaluation share.

#pragma once

#include "absl/status/statusor.h"
#include "core/model/member.h"
#include "core/model/model.h"
#include "core/search/top_n.h"
#include "potluck/v1/recommender.pb.h"

namespace potluck {

// Reads no clock but for `deadline`, and may be called from many threads. Fails with
// INVALID_ARGUMENT naming the field, FAILED_PRECONDITION naming what the model lacks,
// DEADLINE_EXCEEDED, or the failure of `members`.
absl::StatusOr<v1::RecommendForGroupResponse> Recommend(const Model& model,
                                                        const MemberSource& members,
                                                        const v1::RecommendForGroupRequest& request,
                                                        Deadline deadline = kNoDeadline);

}  // namespace potluck
