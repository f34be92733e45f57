#include "core/data/split.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "core/data/sample.h"
#include "tests/core/hand_made_tables.h"

namespace potluck {
namespace {

using ::testing::Each;
using ::testing::Field;
using ::testing::Ge;
using ::testing::Lt;

TEST(SplitAtTime, CutsEveryTableAtTheSameMoment) {
  const Dataset town = Canonical(GenerateSample({}));
  const Time cut = TimeCut(town, 0.2);
  const Split split = SplitAtTime(town, cut);
  EXPECT_THAT(split.train.interactions, Each(Field(&Interaction::time, Lt(cut))));
  EXPECT_THAT(split.train.outings, Each(Field(&Outing::time, Lt(cut))));
  EXPECT_THAT(split.held_out.interactions, Each(Field(&Interaction::time, Ge(cut))));
  EXPECT_NEAR(split.held_out.outings.size(), town.outings.size() / 5.0, 2);
}

TEST(SplitAtTime, TakesAMembersEarlyCheckInAlongWithTheOuting) {
  const Dataset data = HandMadeTables()
                           .Row("ann", "zoo", Noon(1))
                           .Row("ann", "bar", Noon(2) - 60)
                           .Together({"ann", "bob"}, "bar", Noon(2))
                           .Build();
  EXPECT_THAT(SplitAtTime(data, Noon(2)).train.interactions,
              testing::ElementsAre(Field(&Interaction::time, Noon(1))));
}

TEST(SplitAtTime, DoesNotHoldOutALateCheckInToAnOutingThatStays) {
  const Dataset data = HandMadeTables()
                           .Row("ann", "bar", Noon(2) + 60)
                           .Row("ann", "zoo", Noon(3))
                           .Together({"ann", "bob"}, "bar", Noon(2))
                           .Build();
  const Split split = SplitAtTime(data, Noon(2) + 1);
  EXPECT_TRUE(split.train.interactions.empty());
  EXPECT_THAT(split.held_out.interactions,
              testing::ElementsAre(Field(&Interaction::time, Noon(3))));
}

TEST(SplitAtRandom, TakesAHeldOutOutingOutOfItsMembersHistories) {
  HandMadeTables tables;
  for (int place = 0; place < 200; ++place) {
    const std::string item = std::to_string(place);
    tables.Row("ann", item).Row("bob", item).Together({"ann", "bob"}, item);
  }
  const Split split = SplitAtRandom(tables.Build(), 0.25, /*seed=*/3);
  EXPECT_NEAR(split.held_out.outings.size(), 50, 20);
  for (const History& history : BuildHistories(split.train)) {
    EXPECT_EQ(TotalCount(history), split.train.outings.size());
    for (const Outing& outing : split.held_out.outings) {
      EXPECT_TRUE(VisitsTo(history, outing.item).empty());
    }
  }
}

TEST(SplitAsSuits, GoesByTimeUnlessTheNewestEventsAreNewcomers) {
  EXPECT_NE(SplitAsSuits(Canonical(GenerateSample({})), 0.2, 1).cut, kNoTime);
  HandMadeTables one_sitting_each;
  for (int row = 0; row < 500; ++row) {
    one_sitting_each.Row(std::to_string(row / 10), std::to_string(row % 17), Noon(row / 10));
  }
  EXPECT_EQ(SplitAsSuits(one_sitting_each.Build(), 0.2, 1).cut, kNoTime);
}

}  // namespace
}  // namespace potluck
