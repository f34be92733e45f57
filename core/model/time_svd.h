// timeSVD++ (Koren 2009): its parameters, and a user's side of the prediction.

#pragma once

#include <cstddef>
#include <vector>

#include "core/data/time.h"

namespace potluck {

// What all users share.
struct RatingTimeline {
  float mean_rating = 0;
  Day first_day = 0;
  Day last_day = 0;
  std::size_t bins = 0;  // Of the item biases over time; 0 without time terms.

  bool operator==(const RatingTimeline&) const = default;
};

// One user's terms. All are empty or zero for a user without ratings.
struct RatingTerms {
  float bias = 0;                   // b_u
  float bias_drift = 0;             // α_u
  float mean_day = 0;               // t_u
  std::vector<float> factors;       // p_u + |R(u)|^-½ Σ y_j
  std::vector<float> factor_drift;  // a_u; empty without time terms.
  std::vector<Day> days;            // The days with ratings, sorted.
  std::vector<float> day_biases;    // b_u,t for each of `days`.
  std::vector<float> day_factors;   // p_u,t for each of `days`, one after another.

  bool operator==(const RatingTerms&) const = default;
};

// A user on one day: rating = offset + b_i + b_i,bin + q_i · factors.
struct RatingProfile {
  float offset = 0;
  std::vector<float> factors;  // Empty for a user without ratings.
};

// The item-bias bin of `time`. Requires bins > 0. Times outside the data take the nearest bin, and
// kNoTime the last.
std::size_t BinOf(const RatingTimeline& timeline, Time time);

// dev_u(t) = sign(t - t_u) · |t - t_u|^0.4, in days. Outside the data it holds its nearest value,
// and it is 0 for kNoTime.
float DriftAt(const RatingTimeline& timeline, float mean_day, Time time);

// Per-day terms count only on the user's days with ratings, and never for kNoTime.
RatingProfile ProfileAt(const RatingTimeline& timeline, const RatingTerms& terms, Time time);

}  // namespace potluck
