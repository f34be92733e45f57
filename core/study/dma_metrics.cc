#include "core/study/dma_metrics.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

namespace potluck {
namespace {

double DiscountedGain(std::span<const float> gains, std::size_t n) {
  double sum = 0;
  for (std::size_t above = 0; above < std::min(n, gains.size()); ++above) {
    sum += gains[above] / std::log2(static_cast<double>(above) + 2);
  }
  return sum;
}

std::optional<float> LowestRating(ItemIndex item, std::span<const TrueRatings> members) {
  std::optional<float> lowest;
  for (const TrueRatings& member : members) {
    const auto rated = member.find(item);
    if (rated != member.end()) lowest = std::min(lowest.value_or(rated->second), rated->second);
  }
  return lowest;
}

}  // namespace

std::optional<double> MemberNdcg(std::span<const ScoredItem> ranking, const TrueRatings& member,
                                 std::size_t n, float zero) {
  std::vector<float> gains;
  for (const ScoredItem& ranked : ranking) {
    const auto rated = member.find(ranked.item);
    if (rated != member.end()) gains.push_back(rated->second - zero);
  }
  if (gains.size() < 2) return std::nullopt;
  const double achieved = DiscountedGain(gains, n);
  std::ranges::sort(gains, std::greater());
  const double ideal = DiscountedGain(gains, n);
  return ideal > 0 ? achieved / ideal : 1;
}

std::optional<double> FMeasure(std::span<const ScoredItem> list,
                               std::span<const TrueRatings> members, float threshold) {
  double true_positives = 0;
  double mistakes = 0;
  for (const ScoredItem& listed : list) {
    const std::optional<float> lowest = LowestRating(listed.item, members);
    if (!lowest) continue;
    const bool liked = *lowest > threshold;
    const bool predicted = listed.score > threshold;
    if (liked && predicted) ++true_positives;
    if (liked != predicted) ++mistakes;
  }
  if (true_positives + mistakes == 0) return std::nullopt;
  return 2 * true_positives / (2 * true_positives + mistakes);
}

}  // namespace potluck
