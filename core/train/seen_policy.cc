#include "core/train/seen_policy.h"

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "core/data/outing_match.h"
#include "core/train/validation.h"

namespace potluck {
namespace {

constexpr double kMostHidden = 0.02;

// Whether `user` had the outing's item at another visit: an earlier one, as far as times tell.
bool HadBefore(const TrainingSet& data, UserIndex user, const Outing& outing) {
  std::span<const Visit> visits = VisitsTo(data.histories[Ordinal(user)], outing.item);
  if (outing.time != kNoTime) {
    const Time end = outing.time + kOutingSeconds;  // The member may have checked in late.
    visits = {visits.begin(), std::ranges::lower_bound(visits, end, {}, &Visit::time)};
  }
  return TotalCount(visits) > 1;
}

v1::SeenPolicy PolicyFromOutings(const TrainingSet& data) {
  const std::vector<Outing>& outings = data.tables.outings;
  double by_any = 0;
  double by_all = 0;
  double by_group = 0;
  double reunions = 0;  // Outings of a group that has been out before.
  for (std::size_t index = 0; index < outings.size(); ++index) {
    const Outing& outing = outings[index];
    const auto had_before = [&](UserIndex user) { return HadBefore(data, user, outing); };
    if (std::ranges::any_of(data.tables.MembersOf(outing), had_before)) ++by_any;
    if (std::ranges::all_of(data.tables.MembersOf(outing), had_before)) ++by_all;
    if (index == 0 || outings[index - 1].group != outing.group) continue;
    ++reunions;
    if (outings[index - 1].item == outing.item) ++by_group;
  }
  const double most = kMostHidden * static_cast<double>(outings.size());
  if (by_any <= most) return v1::SEEN_POLICY_EXCLUDE_ANY;
  if (by_all <= most) return v1::SEEN_POLICY_EXCLUDE_ALL;
  const bool groups_move_on = reunions >= kFewestEvents && by_group <= kMostHidden * reunions;
  return groups_move_on ? v1::SEEN_POLICY_EXCLUDE_GROUP : v1::SEEN_POLICY_KEEP;
}

v1::SeenPolicy PolicyFromVisits(const TrainingSet& data) {
  double visits = 0;
  double first_visits = 0;
  for (const History& history : data.histories) {
    ForEachItem(history, [&](ItemIndex, std::span<const Visit> to_item) {
      visits += TotalCount(to_item);
      ++first_visits;
    });
  }
  return visits - first_visits <= kMostHidden * visits ? v1::SEEN_POLICY_EXCLUDE_ANY
                                                       : v1::SEEN_POLICY_KEEP;
}

}  // namespace

v1::SeenPolicy SeenPolicyFor(const TrainingSet& data) {
  return data.tables.outings.size() >= kFewestEvents ? PolicyFromOutings(data)
                                                     : PolicyFromVisits(data);
}

}  // namespace potluck
