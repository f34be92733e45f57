// Members in memory, as training leaves them.

#pragma once

#include <memory>
#include <vector>

#include "core/data/ids.h"
#include "core/model/member.h"

namespace potluck {

class MemberTable final : public MemberSource {
 public:
  // Adds a member, or replaces the one with that id.
  void Put(std::string_view id, Member member);

  absl::StatusOr<std::vector<std::shared_ptr<const Member>>> Find(
      std::span<const std::string_view> ids) const override;

  // In the order of adding, which after training is the byte order of the ids.
  const IdTable<UserIndex>& ids() const { return ids_; }
  const Member& operator[](UserIndex user) const { return *members_[Ordinal(user)]; }

 private:
  IdTable<UserIndex> ids_;
  std::vector<std::shared_ptr<const Member>> members_;
};

}  // namespace potluck
