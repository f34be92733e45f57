#include "core/eval/estimate.h"

#include <cmath>
#include <cstddef>
#include <vector>

namespace potluck {

Estimate EstimateOf(std::span<const Tally> cases) {
  constexpr double kNormalQuantile = 1.96;
  Tally total;
  double sampled = 0;
  for (const Tally& tally : cases) {
    total.sum += tally.sum;
    total.count += tally.count;
    if (tally.count > 0) ++sampled;
  }
  if (total.count == 0) return {};
  const double mean = total.sum / total.count;
  if (sampled < 2) return {.mean = mean};
  double squares = 0;
  for (const Tally& tally : cases) squares += std::pow(tally.sum - mean * tally.count, 2);
  return {mean, kNormalQuantile * std::sqrt(squares * sampled / (sampled - 1)) / total.count};
}

Estimate DifferenceOf(std::span<const Tally> first, std::span<const Tally> second) {
  std::vector<Tally> differences;
  differences.reserve(first.size());
  for (std::size_t index = 0; index < first.size(); ++index) {
    if (second[index].count == 0) continue;
    differences.push_back({first[index].sum - second[index].sum, first[index].count});
  }
  return EstimateOf(differences);
}

}  // namespace potluck
