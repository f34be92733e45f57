#include "core/train/als/trainer.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <tbb/global_control.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/data/random.h"
#include "hwy/targets.h"

namespace potluck {
namespace {

using Likes = std::vector<std::vector<Like>>;

// The last user likes nothing, and nobody likes the last item.
Likes RandomLikes(std::size_t users, std::size_t items) {
  Random random(1);
  Likes likes(users);
  for (std::size_t user = 0; user + 1 < users; ++user) {
    const double share = 0.4 * random.Uniform();
    for (std::size_t item = 0; item + 1 < items; ++item) {
      if (random.Uniform() >= share) continue;
      likes[user].push_back({static_cast<ItemIndex>(item), 1.0F + static_cast<float>(item % 3)});
    }
  }
  return likes;
}

// Of the loss as trainer.h defines it, summed pair by pair, along any one parameter.
float SteepestSlope(const Likes& likes, const AlsOptions& options, const AlsModel& model) {
  AlsModel slopes = model;
  for (float& slope : slopes.users.values()) slope *= options.penalty;
  for (float& slope : slopes.items.values()) slope *= options.penalty;
  for (std::size_t user = 0; user < model.users.rows(); ++user) {
    for (std::size_t item = 0; item < model.items.rows(); ++item) {
      const auto like = std::ranges::find(likes[user], static_cast<ItemIndex>(item), &Like::item);
      const std::span<const float> taste = model.users.Row(user);
      const std::span<const float> traits = model.items.Row(item);
      float pull = std::inner_product(taste.begin(), taste.end(), traits.begin(), 0.0F);
      if (like != likes[user].end()) {
        pull = (pull - 1) * (1 + options.confidence * std::log(1 + like->weight));
      }
      for (std::size_t factor = 0; factor < options.factors; ++factor) {
        slopes.users.Row(user)[factor] += pull * traits[factor];
        slopes.items.Row(item)[factor] += pull * taste[factor];
      }
    }
  }
  float steepest = 0;
  for (const Matrix& side : {slopes.users, slopes.items}) {
    for (const float slope : side.values()) {
      if (std::isnan(slope)) return slope;
      steepest = std::max(steepest, std::abs(slope));
    }
  }
  return steepest;
}

TEST(Als, ReachesAPointWhereTheLossIsFlatOnEveryInstructionSet) {
  const Likes likes = RandomLikes(70, 40);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const std::size_t factors : {3, 20}) {
      const AlsOptions options{
          .factors = factors, .iterations = 400, .confidence = 3, .penalty = 5};
      const AlsModel model = TrainAls(likes, 40, options, IgnoreProgress);
      EXPECT_LT(SteepestSlope(likes, options, model), 0.02) << hwy::TargetName(target);
      EXPECT_GT(std::ranges::max(model.items.values()), 0.1);  // Zeros are flat too.
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Als, GivesZerosToThoseWithoutLikes) {
  const AlsModel model = TrainAls(RandomLikes(70, 40), 40, {.factors = 5}, IgnoreProgress);
  EXPECT_THAT(std::vector(model.users.Row(69).begin(), model.users.Row(69).end()),
              testing::Each(0.0F));
  EXPECT_THAT(std::vector(model.items.Row(39).begin(), model.items.Row(39).end()),
              testing::Each(0.0F));
}

TEST(Als, GivesTheSameModelOnOneThread) {
  const Likes likes = RandomLikes(2500, 150);
  const AlsOptions options{.factors = 16, .iterations = 2};
  const AlsModel parallel = TrainAls(likes, 150, options, IgnoreProgress);
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 1);
  const AlsModel serial = TrainAls(likes, 150, options, IgnoreProgress);
  EXPECT_TRUE(serial.users == parallel.users && serial.items == parallel.items);
}

}  // namespace
}  // namespace potluck
