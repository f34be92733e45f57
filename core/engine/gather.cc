#include "core/engine/gather.h"

#include <algorithm>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/data/status.h"
#include "core/engine/filter.h"
#include "core/model/fold_in.h"

namespace potluck {
namespace {

using Request = v1::RecommendForGroupRequest;

template <typename T>
void SortDistinct(std::vector<T>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

// Null if the guest likes nothing that the model knows.
std::shared_ptr<const Member> FoldInGuest(const Model& model, const v1::Guest& guest,
                                          v1::Scorer scorer, Unknowns& unknown) {
  std::vector<ItemIndex> items = FindItems(model, guest.liked_item_ids(), unknown);
  SortDistinct(items);
  const std::vector<TaggedItems> kinds = FindTags(model, guest.liked_tags(), unknown);
  if (items.empty() && kinds.empty()) return nullptr;
  Member member = FoldIn(model, items, kinds);
  // Rating factors guessed from likes are better than nothing, but would mislead the blend.
  if (scorer != v1::SCORER_TIME_SVD) std::ranges::fill(member.ratings.factors, 0);
  return std::make_shared<const Member>(std::move(member));
}

Time NewestEvent(const Model& model, const Group& group) {
  Time newest = model.end_time;
  for (const GroupMember& one : group.members) {
    for (const Visit& visit : one.member->history) newest = std::max(newest, visit.time);
    for (const Visit& visit : one.member->uncatalogued) newest = std::max(newest, visit.time);
  }
  return newest;
}

}  // namespace

absl::StatusOr<Group> GatherGroup(const Model& model, const MemberSource& members,
                                  const Request& request, Unknowns& unknown) {
  std::vector<std::string_view> ids(request.member_ids().begin(), request.member_ids().end());
  SortDistinct(ids);
  POTLUCK_ASSIGN_OR_RETURN(std::vector<std::shared_ptr<const Member>> found, members.Find(ids));

  Group group;
  group.members.reserve(ids.size() + static_cast<std::size_t>(request.guests_size()));
  const auto admit = [&](GroupMember one) {
    if (one.member == nullptr) {
      unknown.member_ids.insert(std::move(one.id));
    } else {
      group.members.push_back(std::move(one));
    }
  };
  for (std::size_t index = 0; index < ids.size(); ++index) {
    GroupMember one{.id = std::string(ids[index]), .member = std::move(found[index])};
    const auto stated = request.weights().find(one.id);
    if (stated != request.weights().end()) one.weight = stated->second;
    admit(std::move(one));
  }
  int number = 0;
  for (const v1::Guest& guest : request.guests()) {
    admit({.id = absl::StrCat("guest-", ++number),
           .member = FoldInGuest(model, guest, request.scorer(), unknown),
           .is_guest = true,
           .weight = guest.has_weight() ? guest.weight() : 1});
  }

  ids.clear();
  for (const GroupMember& one : group.members) ids.emplace_back(one.id);
  group.party = PartyOf(ids);
  const Time newest = NewestEvent(model, group);
  group.time = request.has_time() ? request.time().seconds() : newest;
  group.recency_time = std::min(group.time, newest);
  return group;
}

}  // namespace potluck
