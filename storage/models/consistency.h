// What the engine takes for granted: finite numbers, matching shapes and indexes in range. Checked
// before anything is stored and after it is read. Failures are INVALID_ARGUMENT, naming the part.

#pragma once

#include <cstddef>
#include <span>

#include "absl/status/status.h"
#include "core/model/member_table.h"
#include "core/model/model.h"

namespace potluck {

// The sizes that a model's members must fit.
struct MemberShape {
  std::size_t items = 0;
  std::size_t taste_width = 0;
  std::size_t rating_width = 0;
};

absl::Status CheckModel(const Model& model);

// Requires a model that passed CheckModel.
MemberShape MemberShapeOf(const Model& model);

absl::Status CheckMember(const Member& member, const MemberShape& shape);
absl::Status CheckMembers(const MemberTable& members, const MemberShape& shape);

bool AllFinite(std::span<const float> values);

}  // namespace potluck
