// A Member as a record, and back.

#pragma once

#include "absl/status/statusor.h"
#include "core/model/member.h"
#include "potluck/store/records.pb.h"

namespace potluck {

store::MemberRecord ToRecord(const Member& member);

// Fails only if columns differ in length. CheckMember says whether the result fits a model.
absl::StatusOr<Member> FromRecord(const store::MemberRecord& record);

}  // namespace potluck
