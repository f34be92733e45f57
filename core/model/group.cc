#include "core/model/group.h"

#include <algorithm>

namespace potluck {

ItemSet ItemsAnyHasHad(const Group& group, std::size_t catalogue_size) {
  ItemSet items = ItemSet::None(catalogue_size);
  for (const GroupMember& one : group.members) {
    for (const Visit& visit : one.member->history) items.Add(visit.item);
  }
  return items;
}

std::vector<ItemIndex> ItemsAllHaveHad(const Group& group) {
  if (group.members.empty()) return {};
  const auto shortest = std::ranges::min_element(
      group.members, {}, [](const GroupMember& one) { return one.member->history.size(); });
  std::vector<ItemIndex> items;
  ForEachItem(shortest->member->history, [&](ItemIndex item, std::span<const Visit>) {
    const auto has_had = [item](const GroupMember& one) {
      return std::ranges::binary_search(one.member->history, item, {}, &Visit::item);
    };
    if (std::ranges::all_of(group.members, has_had)) items.push_back(item);
  });
  return items;
}

}  // namespace potluck
