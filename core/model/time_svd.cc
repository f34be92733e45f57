#include "core/model/time_svd.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace potluck {
namespace {

// Koren's value, which he chose by cross-validation.
constexpr float kDriftExponent = 0.4F;

}  // namespace

std::size_t BinOf(const RatingTimeline& timeline, Time time) {
  if (time == kNoTime) return timeline.bins - 1;
  const std::int64_t first = timeline.first_day;
  const std::int64_t day = std::clamp(DayOf(time), timeline.first_day, timeline.last_day);
  return static_cast<std::size_t>(day - first) * timeline.bins /
         static_cast<std::size_t>(timeline.last_day - first + 1);
}

float DriftAt(const RatingTimeline& timeline, float mean_day, Time time) {
  if (time == kNoTime) return 0;
  const Day day = std::clamp(DayOf(time), timeline.first_day, timeline.last_day);
  const float distance = static_cast<float>(day) - mean_day;
  return std::copysign(std::pow(std::abs(distance), kDriftExponent), distance);
}

RatingProfile ProfileAt(const RatingTimeline& timeline, const RatingTerms& terms, Time time) {
  const float drift = DriftAt(timeline, terms.mean_day, time);
  RatingProfile profile{.offset = timeline.mean_rating + terms.bias + terms.bias_drift * drift,
                        .factors = terms.factors};
  for (std::size_t factor = 0; factor < terms.factor_drift.size(); ++factor) {
    profile.factors[factor] += terms.factor_drift[factor] * drift;
  }
  if (time == kNoTime) return profile;

  const auto day = std::ranges::lower_bound(terms.days, DayOf(time));
  if (day == terms.days.end() || *day != DayOf(time)) return profile;
  const auto position = static_cast<std::size_t>(day - terms.days.begin());
  const std::size_t width = profile.factors.size();
  profile.offset += terms.day_biases[position];
  for (std::size_t factor = 0; factor < width; ++factor) {
    profile.factors[factor] += terms.day_factors[position * width + factor];
  }
  return profile;
}

}  // namespace potluck
