#include "core/model/member_table.h"

#include <optional>
#include <utility>

namespace potluck {

void MemberTable::Put(std::string_view id, Member member) {
  const UserIndex user = ids_.Intern(id);
  members_.resize(ids_.size());
  members_[Ordinal(user)] = std::make_shared<const Member>(std::move(member));
}

absl::StatusOr<std::vector<std::shared_ptr<const Member>>> MemberTable::Find(
    std::span<const std::string_view> ids) const {
  std::vector<std::shared_ptr<const Member>> found;
  found.reserve(ids.size());
  for (const std::string_view id : ids) {
    const std::optional<UserIndex> user = ids_.Find(id);
    found.push_back(user ? members_[Ordinal(*user)] : nullptr);
  }
  return found;
}

}  // namespace potluck
