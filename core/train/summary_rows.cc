#include "core/train/summary_rows.h"

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

#include "core/data/random.h"

namespace potluck {
namespace {

std::pair<UserIndex, ItemIndex> PairOf(const Interaction& row) { return {row.user, row.item}; }

bool IsSummary(std::span<const Interaction> rows) {
  const auto is_bare = [](const Interaction& row) {
    return row.time == kNoTime && !IsRated(row.rating) && row.count == 1;
  };
  return std::ranges::all_of(rows, is_bare) &&
         std::ranges::adjacent_find(rows, {}, PairOf) == rows.end();
}

// The share of members' visits with a party whose item they also had at another visit.
double ReturnRate(const TrainingSet& data) {
  double visits = 0;
  double returns = 0;
  for (const Outing& outing : data.tables.outings) {
    for (const UserIndex user : data.tables.MembersOf(outing)) {
      ++visits;
      if (TotalCount(VisitsTo(data.histories[Ordinal(user)], outing.item)) > 1) ++returns;
    }
  }
  return returns / std::max(visits, 1.0);
}

}  // namespace

void RestoreSummaryRows(const TrainingSet& data, std::uint64_t seed, Split& split) {
  const std::span<const Interaction> all = data.tables.interactions;
  if (!IsSummary(all)) return;
  const double rate = ReturnRate(data);
  Random random(seed, /*stream=*/1);
  std::vector<Interaction>& rows = split.train.interactions;
  for (const Outing& outing : split.held_out.outings) {
    if (random.Uniform() >= rate) continue;
    for (const UserIndex user : data.tables.MembersOf(outing)) {
      std::ranges::copy(std::ranges::equal_range(all, std::pair(user, outing.item), {}, PairOf),
                        std::back_inserter(rows));
    }
  }
  std::ranges::sort(rows, {}, PairOf);
  rows.erase(std::ranges::unique(rows, {}, PairOf).begin(), rows.end());
}

}  // namespace potluck
