#include "storage/events/training_events.h"

#include <algorithm>
#include <span>
#include <string>
#include <tuple>
#include <utility>

#include "core/data/derive_outings.h"
#include "core/data/outing_match.h"
#include "core/data/runs.h"
#include "storage/events/overrides.h"

namespace potluck {
namespace {

std::pair<ItemIndex, Time> MomentOf(const Outing& outing) { return {outing.item, outing.time}; }

// Those of `outings`, which are by item and time, at the item of `centre` and near its time.
std::span<const Outing> OutingsAround(std::span<const Outing> outings, const Outing& centre,
                                      Time seconds) {
  const auto first = std::pair(centre.item, centre.time - seconds);
  const auto last = std::pair(centre.item, centre.time + seconds);
  return {std::ranges::lower_bound(outings, first, {}, MomentOf),
          std::ranges::upper_bound(outings, last, {}, MomentOf)};
}

// Marks, in `taken`, an outing of the tables that has all the members of `live`, at its item and
// at the same time. `outings` are by item and time, and groups are sorted.
std::optional<std::size_t> TakeSameOuting(const Dataset& data, std::span<const Outing> outings,
                                          const Outing& live, std::vector<bool>& taken) {
  const Time slack = live.time == kNoTime ? 0 : kOutingSeconds - 1;
  for (const Time within : {Time{0}, slack}) {
    for (const Outing& outing : OutingsAround(outings, live, within)) {
      const auto index = static_cast<std::size_t>(&outing - outings.data());
      if (taken[index] || !std::ranges::includes(data.MembersOf(outing), data.MembersOf(live))) {
        continue;
      }
      taken[index] = true;
      return index;
    }
  }
  return std::nullopt;
}

}  // namespace

std::size_t RemoveDeletedUsers(const v1::Overrides& overrides, Dataset& data) {
  std::vector<bool> deleted(data.users.size());
  for (std::size_t user = 0; user < deleted.size(); ++user) {
    deleted[user] = IsDeleted(overrides, data.users[static_cast<UserIndex>(user)]);
  }
  const auto is_deleted = [&](UserIndex user) -> bool { return deleted[Ordinal(user)]; };
  std::erase_if(data.interactions, [&](const Interaction& row) { return is_deleted(row.user); });
  std::erase_if(data.friendships, [&](const Friendship& pair) {
    return is_deleted(pair.first) || is_deleted(pair.second);
  });
  for (std::vector<UserIndex>& members : data.groups) std::erase_if(members, is_deleted);
  std::erase_if(data.outings, [&](const Outing& outing) { return data.MembersOf(outing).empty(); });
  return static_cast<std::size_t>(std::ranges::count(deleted, true));
}

void DeriveOutingsBesideLiveOnes(Dataset& data) {
  if (data.outings.empty() || data.friendships.empty()) return;
  data = Canonical(std::move(data));
  const std::vector<std::vector<UserIndex>> groups = std::exchange(data.groups, {});
  std::vector<Outing> live = std::exchange(data.outings, {});
  DeriveOutings(data);

  std::ranges::sort(live, {}, MomentOf);
  std::erase_if(data.outings, [&](const Outing& derived) {
    const std::span<const UserIndex> friends = data.MembersOf(derived);
    return std::ranges::any_of(
        OutingsAround(live, derived, kOutingSeconds - 1), [&](const Outing& outing) {
          return std::ranges::find_first_of(friends, groups[Ordinal(outing.group)]) !=
                 friends.end();
        });
  });
  for (Outing outing : live) {
    outing.group = static_cast<GroupIndex>(data.groups.size() + Ordinal(outing.group));
    data.outings.push_back(outing);
  }
  data.groups.append_range(groups);
}

void TrainingEvents::Add(const v1::LiveEvent& live) {
  const v1::Event& event = live.event();
  std::vector<UserIndex> members;
  for (const std::string& id : event.user_ids()) {
    members.push_back(data_.users.Intern(id));
    attendances_.push_back({.user = members.back(), .event = events_.size()});
  }
  const Visit visit{.time = event.time().seconds(),
                    .item = data_.catalogue.Intern(event.item_id()),
                    .rating = event.has_rating() ? event.rating() : kNoRating,
                    .count = static_cast<std::uint32_t>(event.count()),
                    .event = LiveKeyOf(event.event_id())};
  Event& added = events_.emplace_back(Event{.live = {visit, live.retracted()}});
  if (members.size() < 2) return;
  added.outing = {static_cast<GroupIndex>(data_.groups.size()), visit.item, visit.time};
  data_.groups.push_back(std::move(members));
}

TrainingEvents::Counts TrainingEvents::Merge() && {
  MergeRows();
  MergeOutings();
  Counts counts;
  for (const Event& event : events_) {
    ++(event.live.retracted ? counts.retracted : event.lacking ? counts.added : counts.held);
  }
  return counts;
}

void TrainingEvents::MergeRows() {
  std::vector<Interaction>& rows = data_.interactions;
  std::ranges::stable_sort(
      rows, {}, [](const Interaction& row) { return std::tuple(row.user, row.item, row.time); });
  std::ranges::stable_sort(attendances_, {}, &Attendance::user);
  std::vector<Interaction> added;
  ForEachRun(std::span(attendances_), &Attendance::user, [&](std::span<const Attendance> own) {
    const UserIndex user = own.front().user;
    std::vector<LiveVisit> live;
    for (const Attendance& one : own) live.push_back(events_[one.event].live);
    const std::vector<Interaction*> matches = MatchLiveVisits<Interaction>(
        std::ranges::equal_range(rows, user, {}, &Interaction::user), live);
    for (std::size_t index = 0; index < own.size(); ++index) {
      Event& event = events_[own[index].event];
      const Visit& visit = event.live.visit;
      if (matches[index] == nullptr && !event.live.retracted) {
        added.push_back({user, visit.item, visit.time, visit.rating, visit.count, visit.event});
        event.lacking = true;
      } else if (matches[index] != nullptr && event.outing) {
        event.outing = {event.outing->group, matches[index]->item, matches[index]->time};
      }
    }
  });
  std::erase_if(rows, [](const Interaction& row) { return row.count == 0; });
  rows.append_range(added);
}

void TrainingEvents::MergeOutings() {
  for (std::vector<UserIndex>& members : data_.groups) std::ranges::sort(members);
  std::vector<Outing> held = std::exchange(data_.outings, {});
  std::ranges::sort(held, {}, MomentOf);
  std::vector<bool> taken(held.size());
  std::vector<bool> cancelled(held.size());
  // An outing of the tables goes to an event that stands before it goes to a retracted one.
  std::ranges::stable_partition(events_, [](const Event& one) { return !one.live.retracted; });
  for (const Event& event : events_) {
    if (!event.outing) continue;
    const std::optional<std::size_t> same = TakeSameOuting(data_, held, *event.outing, taken);
    if (same) cancelled[*same] = event.live.retracted;
    if (!same && !event.live.retracted) data_.outings.push_back(*event.outing);
  }
  for (std::size_t index = 0; index < held.size(); ++index) {
    if (!cancelled[index]) data_.outings.push_back(held[index]);
  }
}

}  // namespace potluck
