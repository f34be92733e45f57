#include "core/data/derive_outings.h"

#include <algorithm>
#include <compare>
#include <cstddef>
#include <map>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace potluck {
namespace {

struct Arrival {
  ItemIndex item{};
  Time time = 0;
  UserIndex user{};

  auto operator<=>(const Arrival&) const = default;
};

// Disjoint sets of arrivals, each named by its earliest.
class Parties {
 public:
  explicit Parties(std::size_t size) : earlier_(size) { std::ranges::iota(earlier_, 0); }

  std::size_t FirstOf(std::size_t arrival) {
    while (earlier_[arrival] != arrival) arrival = earlier_[arrival] = earlier_[earlier_[arrival]];
    return arrival;
  }

  void Join(std::size_t one, std::size_t other) {
    one = FirstOf(one);
    other = FirstOf(other);
    earlier_[std::max(one, other)] = std::min(one, other);
  }

 private:
  std::vector<std::size_t> earlier_;
};

// Each user's friends, sorted.
using Friends = std::vector<std::vector<UserIndex>>;

// Requires sorted arrivals.
Parties JoinFriends(std::span<const Arrival> arrivals, const Friends& friends) {
  Parties parties(arrivals.size());
  std::vector<std::size_t> latest(friends.size(), arrivals.size());  // Each user's last arrival.
  std::size_t recent = 0;  // The first arrival at this item within the hour.
  for (std::size_t now = 0; now < arrivals.size(); ++now) {
    const auto [item, time, user] = arrivals[now];
    while (arrivals[recent].item != item || arrivals[recent].time <= time - kOutingSeconds) {
      ++recent;
    }
    const auto meet = [&](UserIndex other) {
      const std::size_t then = latest[Ordinal(other)];
      if (then >= recent && then < now && parties.FirstOf(then) >= recent) parties.Join(then, now);
    };
    // Going through the shorter list keeps both crowded places and popular people cheap.
    const std::vector<UserIndex>& known = friends[Ordinal(user)];
    meet(user);
    if (known.size() <= now - recent) {
      std::ranges::for_each(known, meet);
    } else {
      for (const Arrival& other : arrivals.subspan(recent, now - recent)) {
        if (std::ranges::binary_search(known, other.user)) meet(other.user);
      }
    }
    latest[Ordinal(user)] = now;
  }
  return parties;
}

}  // namespace

void DeriveOutings(Dataset& data) {
  const Friends friends = FriendsByUser(data);
  std::vector<Arrival> arrivals;
  for (const Interaction& row : data.interactions) {
    if (row.time == kNoTime || friends[Ordinal(row.user)].empty()) continue;
    arrivals.push_back({row.item, row.time, row.user});
  }
  std::ranges::sort(arrivals);

  Parties parties = JoinFriends(arrivals, friends);
  std::map<std::size_t, std::vector<UserIndex>> companions;  // By the party's first arrival.
  for (std::size_t arrival = 0; arrival < arrivals.size(); ++arrival) {
    const std::size_t first = parties.FirstOf(arrival);
    if (arrivals[arrival].user != arrivals[first].user) {
      companions[first].push_back(arrivals[arrival].user);
    }
  }

  std::map<std::vector<UserIndex>, std::vector<Arrival>> by_members;
  for (auto& [first, members] : companions) {
    members.push_back(arrivals[first].user);
    std::ranges::sort(members);
    members.erase(std::unique(members.begin(), members.end()), members.end());
    by_members[std::move(members)].push_back(arrivals[first]);
  }
  for (const auto& [members, visits] : by_members) {
    const auto group = static_cast<GroupIndex>(data.groups.size());
    data.groups.push_back(members);
    for (const Arrival& visit : visits) data.outings.push_back({group, visit.item, visit.time});
  }
}

}  // namespace potluck
