#include "storage/models/stored_members.h"

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/data/status.h"
#include "storage/models/lru_cache.h"
#include "storage/models/member_records.h"

namespace potluck {
namespace {

using SharedMember = std::shared_ptr<const Member>;

std::string KeyOf(std::string_view id) { return std::string("user/").append(id); }

template <typename... Vectors>
std::size_t BytesIn(const Vectors&... vectors) {
  return (std::span(vectors).size_bytes() + ...);
}

class RecordedMembers final : public MemberSource {
 public:
  RecordedMembers(std::unique_ptr<const RecordReader> reader, const MemberShape& shape,
                  std::size_t cache_bytes)
      : reader_(std::move(reader)), shape_(shape), cache_(cache_bytes, trained_member_lookups) {}

  absl::StatusOr<std::vector<SharedMember>> Find(
      std::span<const std::string_view> ids) const override {
    std::vector<SharedMember> members;
    members.reserve(ids.size());
    std::vector<std::string> missing_keys;
    for (const std::string_view id : ids) {
      members.push_back(cache_.Find(id).value_or(nullptr));
      if (!members.back()) missing_keys.push_back(KeyOf(id));
    }
    if (missing_keys.empty()) return members;

    POTLUCK_ASSIGN_OR_RETURN(const auto values, reader_->MultiGet(missing_keys));
    auto next_value = values.begin();
    for (std::size_t index = 0; index < ids.size(); ++index) {
      if (members[index]) continue;
      const std::optional<std::string>& value = *next_value++;
      if (!value) continue;
      POTLUCK_ASSIGN_OR_RETURN(members[index], Decode(*value));
      cache_.Put(ids[index], members[index], BytesOf(*members[index]));
    }
    return members;
  }

 private:
  absl::StatusOr<SharedMember> Decode(const std::string& value) const {
    store::MemberRecord record;
    if (!record.ParseFromString(value)) return Damaged("a user's record cannot be parsed");
    absl::StatusOr<Member> member = FromRecord(record);
    const absl::Status fault = member.ok() ? CheckMember(*member, shape_) : member.status();
    if (!fault.ok()) return Damaged(std::string(fault.message()));
    return std::make_shared<const Member>(*std::move(member));
  }

  std::unique_ptr<const RecordReader> reader_;
  MemberShape shape_;
  mutable LruCache<SharedMember> cache_;  // An evicted member lives on while a request holds it.
};

}  // namespace

std::size_t BytesOf(const Member& member) {
  const RatingTerms& terms = member.ratings;
  return sizeof(Member) + BytesIn(member.taste, member.history, member.similar_items, terms.factors,
                                  terms.factor_drift, terms.days, terms.day_biases,
                                  terms.day_factors);
}

absl::Status WriteMembers(const MemberTable& members, RecordWriter& writer) {
  std::vector<UserIndex> users(members.ids().size());
  for (std::size_t user = 0; user < users.size(); ++user)
    users[user] = static_cast<UserIndex>(user);
  std::ranges::sort(users, {}, [&](UserIndex user) -> auto& { return members.ids()[user]; });
  for (const UserIndex user : users) {
    POTLUCK_RETURN_IF_ERROR(writer.Put(KeyOf(members.ids()[user]), ToRecord(members[user])));
  }
  return absl::OkStatus();
}

std::unique_ptr<const MemberSource> StoredMembers(std::unique_ptr<const RecordReader> reader,
                                                  const MemberShape& shape,
                                                  std::size_t cache_bytes) {
  return std::make_unique<RecordedMembers>(std::move(reader), shape, cache_bytes);
}

}  // namespace potluck
