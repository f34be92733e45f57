#include "core/model/activity.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <memory>

#include "tests/core/hand_made_tables.h"

namespace potluck {
namespace {

using ::testing::ElementsAre;

GroupMember ActiveOn(std::initializer_list<int> days, float rating = kNoRating) {
  Member member;
  for (const int day : days) member.history.push_back({.time = Noon(day), .rating = rating});
  return {.member = std::make_shared<const Member>(member)};
}

TEST(ActivityWeights, CountTheWindowsDaysAndNothingAfterTheRequest) {
  const Group group{.members = {ActiveOn({0, 1, 12, 30}), ActiveOn({12, 31})}, .time = Noon(30)};
  EXPECT_THAT(ActivityWeights(group, {.window_days = 30}), ElementsAre(0.75, 0.25));
}

TEST(ActivityWeights, CountAnItemsRatingsOnce) {
  const Group group{.members = {ActiveOn({1, 2, 3}, 4), ActiveOn({1, 2, 3})}, .time = Noon(3)};
  EXPECT_THAT(ActivityWeights(group, {}), ElementsAre(0.25, 0.75));
}

TEST(ActivityWeights, AreEqualWhenNobodyWasActive) {
  const Group group{.members = {ActiveOn({1, 2}), ActiveOn({})}, .time = Noon(400)};
  EXPECT_THAT(ActivityWeights(group, {}), ElementsAre(0.5, 0.5));
}

TEST(ActivityWeights, GiveIdleMembersASayWithSmoothing) {
  const Group group{.members = {ActiveOn({1, 2}), ActiveOn({})}, .time = Noon(3)};
  EXPECT_THAT(ActivityWeights(group, {}), ElementsAre(1, 0));
  EXPECT_THAT(ActivityWeights(group, {.smoothing = 1}), ElementsAre(0.75, 0.25));
}

}  // namespace
}  // namespace potluck
