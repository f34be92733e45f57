// DMA's member weights (Jia et al. 2021, section 4.2.2).

#pragma once

#include <span>
#include <vector>

#include "core/model/group.h"

namespace potluck {

struct ActivityOptions {
  int window_days = 90;  // UTC days, ending with the day of the recommendation.
  double smoothing = 0;  // Added to every count.
};

// The events in the window, none after `time`. Of an item's ratings only the latest counts.
double RecentEvents(std::span<const Visit> history, Time time, int window_days);

// Each member's share of the group's recent events. The weights sum to 1, and are equal when nobody
// was active. A guest counts as active as the others on average. Requires a group with a time.
std::vector<double> ActivityWeights(const Group& group, const ActivityOptions& options);

}  // namespace potluck
