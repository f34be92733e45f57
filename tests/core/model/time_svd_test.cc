#include "core/model/time_svd.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace potluck {
namespace {

using ::testing::ElementsAre;
using ::testing::FloatEq;
using ::testing::IsEmpty;

constexpr Time Noon(Day day) { return day * kSecondsPerDay + kSecondsPerDay / 2; }

constexpr RatingTimeline kTimeline{.mean_rating = 3, .first_day = 100, .last_day = 164, .bins = 5};

// The first and last days are 32 from the mean day, and 32^0.4 = 4.
RatingTerms DriftingUser() {
  return {.bias = 0.5F,
          .bias_drift = 0.25F,
          .mean_day = 132,
          .factors = {1, 2},
          .factor_drift = {0.5F, -1},
          .days = {100, 133},
          .day_biases = {10, 20},
          .day_factors = {100, 200, 300, 400}};
}

TEST(BinOf, CutsTheDataIntoEqualSpans) {
  EXPECT_EQ(BinOf(kTimeline, Noon(100)), 0U);
  EXPECT_EQ(BinOf(kTimeline, Noon(112)), 0U);
  EXPECT_EQ(BinOf(kTimeline, Noon(113)), 1U);
  EXPECT_EQ(BinOf(kTimeline, Noon(164)), 4U);
}

TEST(BinOf, TakesTheNearestBinOutsideTheDataAndTheLastWithoutATime) {
  EXPECT_EQ(BinOf(kTimeline, Noon(-5)), 0U);
  EXPECT_EQ(BinOf(kTimeline, Noon(9000)), 4U);
  EXPECT_EQ(BinOf(kTimeline, kNoTime), 4U);
}

TEST(ProfileAt, AddsTheDriftAndTheTermsOfADayWithRatings) {
  const RatingProfile profile = ProfileAt(kTimeline, DriftingUser(), Noon(133));
  EXPECT_FLOAT_EQ(profile.offset, 23.75F);
  EXPECT_THAT(profile.factors, ElementsAre(FloatEq(301.5F), FloatEq(401)));
}

TEST(ProfileAt, HoldsTheDriftOutsideTheData) {
  const RatingProfile later = ProfileAt(kTimeline, DriftingUser(), Noon(9000));
  EXPECT_FLOAT_EQ(later.offset, 4.5F);
  EXPECT_THAT(later.factors, ElementsAre(FloatEq(3), FloatEq(-2)));
  EXPECT_FLOAT_EQ(ProfileAt(kTimeline, DriftingUser(), Noon(0)).offset, 2.5F);
}

TEST(ProfileAt, HasNoTimeTermsWithoutATime) {
  const RatingProfile profile = ProfileAt(kTimeline, DriftingUser(), kNoTime);
  EXPECT_EQ(profile.offset, 3.5F);
  EXPECT_THAT(profile.factors, ElementsAre(1, 2));
}

TEST(ProfileAt, GivesTheMeanRatingToAUserWithoutRatings) {
  const RatingProfile profile = ProfileAt(kTimeline, {}, Noon(120));
  EXPECT_EQ(profile.offset, 3);
  EXPECT_THAT(profile.factors, IsEmpty());
}

}  // namespace
}  // namespace potluck
