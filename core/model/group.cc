#include "core/model/group.h"

#include <algorithm>

namespace potluck {
namespace {

// A merge without branches, which no processor could predict. `items` is sorted.
void KeepThoseIn(const History& history, std::vector<ItemIndex>& items) {
  std::size_t kept = 0;
  for (std::size_t next = 0, visit = 0; next < items.size() && visit < history.size();) {
    const ItemIndex item = items[next];
    const ItemIndex had = history[visit].item;
    items[kept] = item;
    kept += static_cast<std::size_t>(item == had);
    next += static_cast<std::size_t>(item <= had);
    visit += static_cast<std::size_t>(had <= item);
  }
  items.resize(kept);
}

}  // namespace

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
  ForEachItem(shortest->member->history,
              [&](ItemIndex item, std::span<const Visit>) { items.push_back(item); });
  for (const GroupMember& one : group.members) {
    if (&one != &*shortest) KeepThoseIn(one.member->history, items);
  }
  return items;
}

}  // namespace potluck
