#include "core/data/dataset.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <tuple>
#include <utility>

#include "core/data/random.h"

namespace potluck {
namespace {

// The used indexes, in the order of their ids.
template <typename Index, typename IdOf>
std::vector<Index> UsedById(const std::vector<bool>& used, const IdOf& id_of) {
  std::vector<Index> order;
  for (std::size_t index = 0; index < used.size(); ++index) {
    if (used[index]) order.push_back(static_cast<Index>(index));
  }
  std::ranges::sort(order, {}, id_of);
  return order;
}

void RenumberUsers(Dataset& data) {
  const auto for_each_mention = [&data](const auto& visit) {
    for (Interaction& row : data.interactions) visit(row.user);
    for (std::vector<UserIndex>& members : data.groups) std::ranges::for_each(members, visit);
    for (Friendship& pair : data.friendships) {
      visit(pair.first);
      visit(pair.second);
    }
  };
  std::vector<bool> used(data.users.size());
  for_each_mention([&](UserIndex user) { used[Ordinal(user)] = true; });

  const auto id_of = [&](UserIndex user) -> const std::string& { return data.users[user]; };
  IdTable<UserIndex> users;
  std::vector<UserIndex> renumbered(used.size());
  for (const UserIndex user : UsedById<UserIndex>(used, id_of)) {
    renumbered[Ordinal(user)] = users.Intern(id_of(user));
  }
  for_each_mention([&](UserIndex& user) { user = renumbered[Ordinal(user)]; });
  data.users = std::move(users);
}

void RenumberItems(Dataset& data) {
  const auto for_each_mention = [&data](const auto& visit) {
    for (Interaction& row : data.interactions) visit(row.item);
    for (Outing& outing : data.outings) visit(outing.item);
  };
  std::vector<bool> used(data.catalogue.size());
  for (std::size_t item = 0; item < used.size(); ++item) {
    used[item] = data.catalogue.listed(static_cast<ItemIndex>(item));
  }
  for_each_mention([&](ItemIndex item) { used[Ordinal(item)] = true; });

  const auto id_of = [&](ItemIndex item) -> const std::string& { return data.catalogue.id(item); };
  Catalogue catalogue;
  std::vector<ItemIndex> renumbered(used.size());
  for (const ItemIndex item : UsedById<ItemIndex>(used, id_of)) {
    renumbered[Ordinal(item)] = catalogue.Intern(id_of(item));
    catalogue.Describe(renumbered[Ordinal(item)], data.catalogue.DetailsOf(item));
  }
  for_each_mention([&](ItemIndex& item) { item = renumbered[Ordinal(item)]; });
  data.catalogue = std::move(catalogue);
}

void EmptyGroupsWithoutOutings(Dataset& data) {
  std::vector<bool> used(data.groups.size());
  for (const Outing& outing : data.outings) used[Ordinal(outing.group)] = true;
  for (std::size_t group = 0; group < used.size(); ++group) {
    if (!used[group]) data.groups[group].clear();
  }
}

// Also drops empty groups.
void MergeEqualGroups(Dataset& data) {
  std::map<std::vector<UserIndex>, std::vector<std::size_t>> groups_by_members;
  for (std::size_t group = 0; group < data.groups.size(); ++group) {
    std::vector<UserIndex>& members = data.groups[group];
    std::ranges::sort(members);
    members.erase(std::unique(members.begin(), members.end()), members.end());
    if (!members.empty()) groups_by_members[std::move(members)].push_back(group);
  }
  std::vector<GroupIndex> renumbered(data.groups.size());
  data.groups.clear();
  for (const auto& [members, groups] : groups_by_members) {
    for (const std::size_t group : groups) {
      renumbered[group] = static_cast<GroupIndex>(data.groups.size());
    }
    data.groups.push_back(members);
  }
  for (Outing& outing : data.outings) outing.group = renumbered[Ordinal(outing.group)];
}

void SortFriendships(std::vector<Friendship>& friendships) {
  for (Friendship& pair : friendships) {
    if (pair.second < pair.first) std::swap(pair.first, pair.second);
  }
  std::ranges::sort(friendships);
  friendships.erase(std::unique(friendships.begin(), friendships.end()), friendships.end());
}

}  // namespace

EventKey EventKeyOf(std::string_view event_id) {
  return static_cast<EventKey>(std::max<std::uint64_t>(StableHash(event_id) << 1, 2));
}

Dataset Canonical(Dataset data) {
  std::erase_if(data.friendships, [](const Friendship& pair) { return pair.first == pair.second; });
  EmptyGroupsWithoutOutings(data);
  RenumberUsers(data);
  RenumberItems(data);
  MergeEqualGroups(data);
  SortFriendships(data.friendships);
  std::ranges::sort(data.outings);
  std::ranges::stable_sort(data.interactions, {}, [](const Interaction& row) {
    return std::tuple(row.user, row.item, row.time);
  });
  return data;
}

std::vector<std::vector<UserIndex>> FriendsByUser(const Dataset& data) {
  std::vector<std::vector<UserIndex>> friends(data.users.size());
  for (const auto [first, second] : data.friendships) {
    friends[Ordinal(first)].push_back(second);
    friends[Ordinal(second)].push_back(first);
  }
  return friends;
}

}  // namespace potluck
