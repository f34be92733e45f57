#include "core/data/history.h"

#include <algorithm>
#include <cstddef>
#include <tuple>

#include "core/data/outing_match.h"
#include "core/data/random.h"

namespace potluck {
namespace {

std::vector<Party> PartiesOfGroups(const Dataset& data) {
  std::vector<Party> parties;
  parties.reserve(data.groups.size());
  std::vector<std::string_view> ids;
  for (const std::vector<UserIndex>& members : data.groups) {
    ids.clear();
    for (const UserIndex user : members) ids.emplace_back(data.users[user]);
    parties.push_back(PartyOf(ids));
  }
  return parties;
}

// Adds `outings` to a history of own rows. An outing that matches a row replaces one of its visits.
void MergeOutings(History& history, History outings) {
  std::ranges::stable_sort(outings, std::ranges::greater(),
                           &Visit::time);  // Exact matches go first.
  for (Visit& outing : outings) {
    const Visit* row = TakeMatchingVisit(std::span(history), outing.item, outing.time);
    if (row == nullptr) continue;
    outing.rating = row->rating;
    outing.event = row->event;
    if (row->time != kNoTime) outing.time = row->time;
  }
  std::erase_if(history, [](const Visit& row) { return row.count == 0; });
  // The outings took the earliest rows, so they go first among equals.
  history.reserve(history.size() + outings.size());
  history.insert(history.begin(), outings.begin(), outings.end());
  std::ranges::stable_sort(history, {},
                           [](const Visit& visit) { return std::tuple(visit.item, visit.time); });
}

}  // namespace

Party PartyOf(std::span<const std::string_view> member_ids) {
  if (member_ids.size() < 2) return Party::kAlone;
  std::uint64_t sum = 0;
  for (const std::string_view id : member_ids) sum += StableHash(id);
  return static_cast<Party>(std::max(static_cast<std::uint32_t>(Mix(sum)), 1U));
}

std::vector<History> BuildHistories(const Dataset& data) {
  std::vector<std::size_t> sizes(data.users.size());
  for (const Interaction& row : data.interactions) ++sizes[Ordinal(row.user)];
  std::vector<History> histories(sizes.size());
  for (std::size_t user = 0; user < sizes.size(); ++user) histories[user].reserve(sizes[user]);
  for (const Interaction& row : data.interactions) {
    histories[Ordinal(row.user)].push_back({.time = row.time,
                                            .item = row.item,
                                            .rating = row.rating,
                                            .count = row.count,
                                            .event = row.event});
  }

  const std::vector<Party> parties = PartiesOfGroups(data);
  std::vector<History> outings(sizes.size());
  for (const Outing& outing : data.outings) {
    for (const UserIndex user : data.MembersOf(outing)) {
      outings[Ordinal(user)].push_back(
          {.time = outing.time, .item = outing.item, .party = parties[Ordinal(outing.group)]});
    }
  }
  for (std::size_t user = 0; user < sizes.size(); ++user) {
    if (!outings[user].empty()) MergeOutings(histories[user], std::move(outings[user]));
  }
  return histories;
}

std::span<const Visit> VisitsTo(std::span<const Visit> history, ItemIndex item) {
  return std::ranges::equal_range(history, item, {}, &Visit::item);
}

const Visit* LatestRated(std::span<const Visit> visits) {
  const auto latest = std::find_if(visits.rbegin(), visits.rend(),
                                   [](const Visit& visit) { return IsRated(visit.rating); });
  return latest == visits.rend() ? nullptr : &*latest;
}

bool IsLiked(std::span<const Visit> visits, float liked_from) {
  const Visit* rated = LatestRated(visits);
  return rated == nullptr || rated->rating >= liked_from;
}

float TotalCount(std::span<const Visit> visits) {
  float total = 0;
  for (const Visit& visit : visits) total += static_cast<float>(visit.count);
  return total;
}

}  // namespace potluck
