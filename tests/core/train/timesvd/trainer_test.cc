#include "core/train/timesvd/trainer.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "tests/core/train/timesvd/planted_ratings.h"

namespace potluck {
namespace {

using ::testing::Each;
using ::testing::HasSubstr;

absl::StatusOr<TimeSvdModel> Fit(const PlantedRatings& ratings,
                                 const TimeSvdOptions& options = {}) {
  return TrainTimeSvd(MakeTrainingSet(ratings.tables), ratings.held_out, options, IgnoreProgress);
}

double HeldOutError(const PlantedRatings& ratings, const TimeSvdOptions& options = {}) {
  return RatingError(Fit(ratings, options).value(), ratings.held_out.interactions);
}

template <typename Change>
PlantedRatings Changed(const Change& change) {
  PlantedRatings ratings = PlantRatings(120, 120);
  std::ranges::for_each(ratings.tables.interactions, change);
  std::ranges::for_each(ratings.held_out.interactions, change);
  return ratings;
}

// Tastes alone leave the mood and the noise: √(0.5² + 0.2²).
constexpr double kErrorWithoutTime = 0.54;

TEST(TrainTimeSvd, LearnsTastesInEveryVariantAndMoodsOnlyWithTime) {
  const PlantedRatings ratings = PlantRatings(120, 120);
  EXPECT_NEAR(HeldOutError(ratings, {.variant = SvdVariant::kSvd}), kErrorWithoutTime, 0.05);
  EXPECT_NEAR(HeldOutError(ratings, {.variant = SvdVariant::kSvdPlusPlus}), kErrorWithoutTime,
              0.05);
  EXPECT_LT(HeldOutError(ratings), 0.3);
}

TEST(TrainTimeSvd, DoesNotDependOnTheRatingScale) {
  const PlantedRatings percent =
      Changed([](Interaction& row) { row.rating = 25 * row.rating - 25; });
  EXPECT_NEAR(HeldOutError(percent) / 25, HeldOutError(PlantRatings(120, 120)), 1e-3);
}

TEST(TrainTimeSvd, LearnsThumbs) {
  EXPECT_LT(HeldOutError(Changed([](Interaction& row) { row.rating = row.rating > 3 ? 1 : 0; })),
            0.1);
}

TEST(TrainTimeSvd, IsSvdPlusPlusWithoutTimes) {
  const PlantedRatings undated = Changed([](Interaction& row) { row.time = kNoTime; });
  const TimeSvdModel model = Fit(undated).value();
  EXPECT_EQ(model.timeline.bins, 0U);
  EXPECT_TRUE(model == Fit(undated, {.variant = SvdVariant::kSvdPlusPlus}).value());
}

TEST(TrainTimeSvd, UsesTheTimesThatThereAre) {
  const PlantedRatings partly = Changed([](Interaction& row) {
    if (Ordinal(row.item) % 5 == 0) row.time = kNoTime;
  });
  EXPECT_LT(HeldOutError(partly), 0.42);
}

TEST(TrainTimeSvd, PredictsTheOnlyRatingThatAnyoneGives) {
  EXPECT_LT(HeldOutError(Changed([](Interaction& row) { row.rating = 5; })), 0.01);
}

TEST(TrainTimeSvd, SurvivesAWildRating) {
  PlantedRatings ratings = PlantRatings(120, 120);
  ratings.tables.interactions[5].rating = 1e6F;
  EXPECT_TRUE(Fit(ratings).ok());
}

TEST(TrainTimeSvd, CountsOnlyTheLatestRatingOfAnItem) {
  PlantedRatings ratings = PlantRatings(20, 20);
  const TimeSvdModel once = Fit(ratings).value();
  std::vector<Interaction>& rows = ratings.tables.interactions;
  rows.insert(rows.begin(), {.user = rows[0].user, .item = rows[0].item, .time = 0, .rating = -9});
  EXPECT_TRUE(Fit(ratings).value() == once);
}

TEST(TrainTimeSvd, LeavesUsersAndItemsWithoutRatingsAtZero) {
  PlantedRatings ratings = PlantRatings(20, 20);
  const UserIndex user = ratings.tables.users.Intern("visitor");
  const ItemIndex item = ratings.tables.catalogue.Intern("unrated");
  ratings.tables.interactions.push_back({.user = user, .item = item, .time = 0});
  const TimeSvdModel model = Fit(ratings).value();
  EXPECT_EQ(model.users[Ordinal(user)], RatingTerms{});
  EXPECT_THAT(model.items.Row(Ordinal(item)), Each(0));
  EXPECT_EQ(PredictRating(model, user, item, 0), model.timeline.mean_rating);
}

TEST(TrainTimeSvd, StopsAtTheBestEpochAndRepeatsItFromTheSeed) {
  // There is nothing to learn from noise, so longer training only does harm.
  Random random(3);
  const PlantedRatings noise = Changed([&](Interaction& row) { row.rating = random.Normal(); });
  const TimeSvdModel best = Fit(noise).value();
  EXPECT_LT(best.epochs, 10U);
  EXPECT_LT(HeldOutError(noise), HeldOutError(noise, {.epochs = best.epochs + 1}));
  EXPECT_TRUE(best == Fit(noise, {.epochs = best.epochs}).value());
  EXPECT_FALSE(best == Fit(noise, {.seed = 2, .epochs = best.epochs}).value());
}

TEST(TrainTimeSvd, ReportsDivergence) {
  const auto model = Fit(PlantRatings(20, 20), {.steps = {.user_bias = {.rate = 50}}});
  EXPECT_THAT(std::string(model.status().message()), HasSubstr("diverged"));
}

}  // namespace
}  // namespace potluck
