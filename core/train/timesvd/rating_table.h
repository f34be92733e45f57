// Ratings, with everything that stays the same from epoch to epoch worked out once.

#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/data/training_set.h"
#include "core/model/time_svd.h"

namespace potluck {

struct PreparedRating {
  static constexpr std::uint32_t kUndated = std::numeric_limits<std::uint32_t>::max();

  ItemIndex item{};
  float value = 0;  // (rating - mean) / rating_unit
  float drift = 0;  // dev_u(t) / drift_unit
  std::uint32_t bin = 0;
  std::uint32_t day = kUndated;  // A position in the user's `days`.
};

struct UserRatings {
  std::vector<PreparedRating> ratings;  // One per item, in random order.
  std::vector<Day> days;                // Sorted and distinct.
  float mean_day = 0;
};

struct RatingTable {
  RatingTimeline timeline;
  float rating_unit = 1;
  float drift_unit = 1;
  std::size_t item_count = 0;
  std::vector<UserRatings> users;  // By UserIndex.
};

// Takes each user's latest rating of each item; requires at least one. If `bins` is 0 or no rating
// is dated, the timeline has no bins and every rating is undated.
RatingTable PrepareRatings(const TrainingSet& data, std::size_t bins, std::uint64_t seed);

}  // namespace potluck
