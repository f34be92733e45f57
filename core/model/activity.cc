#include "core/model/activity.h"

#include <algorithm>
#include <cstddef>
#include <numeric>

namespace potluck {

double RecentEvents(std::span<const Visit> history, Time time, int window_days) {
  const Time start = (Time{DayOf(time)} - window_days + 1) * kSecondsPerDay;
  double events = 0;
  ForEachItem(history, [&](ItemIndex, std::span<const Visit> visits) {
    bool rated = false;
    for (const Visit& visit : visits) {
      if (visit.time < start || visit.time > time) continue;
      if (IsRated(visit.rating)) {
        rated = true;
      } else {
        events += visit.count;
      }
    }
    if (rated) ++events;
  });
  return events;
}

std::vector<double> ActivityWeights(const Group& group, const ActivityOptions& options) {
  std::vector<double> weights;
  weights.reserve(group.members.size());
  for (const GroupMember& one : group.members) {
    weights.push_back(RecentEvents(one.member->history, group.time, options.window_days) +
                      RecentEvents(one.member->uncatalogued, group.time, options.window_days));
  }
  const auto accounts = std::ranges::count(group.members, false, &GroupMember::is_guest);
  const double typical = std::reduce(weights.begin(), weights.end()) /
                         static_cast<double>(std::max<std::ptrdiff_t>(accounts, 1));
  for (std::size_t index = 0; index < weights.size(); ++index) {
    if (group.members[index].is_guest) weights[index] = typical;
    weights[index] += options.smoothing;
  }
  const double total = std::reduce(weights.begin(), weights.end());
  for (double& weight : weights) {
    weight = total > 0 ? weight / total : 1 / static_cast<double>(weights.size());
  }
  return weights;
}

}  // namespace potluck
