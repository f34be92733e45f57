#include "core/train/cagr/early_stop.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace potluck {

bool EarlyStop::Keeps(std::vector<double> gains) {
  if (best_.empty()) best_ = gains;
  double sum = 0;
  double squares = 0;
  for (std::size_t event = 0; event < gains.size(); ++event) {
    const double change = gains[event] - best_[event];
    sum += change;
    squares += change * change;
  }
  const auto count = static_cast<double>(gains.size());
  const double variance = std::max(0.0, squares - sum * sum / count) / (count - 1);
  const bool clearly_worse = sum / count < -2 * std::sqrt(variance / count);

  if (sum > 0) best_ = std::move(gains);
  setbacks_ = clearly_worse ? setbacks_ + 1 : 0;
  return !clearly_worse;
}

}  // namespace potluck
