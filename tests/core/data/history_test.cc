#include "core/data/history.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>

#include "tests/core/hand_made_tables.h"

namespace potluck {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;

TEST(Canonical, NumbersByIdAndMergesGroupsWithTheSameMembers) {
  const Dataset data = HandMadeTables()
                           .Together({"bob", "ann"}, "zoo")
                           .Together({"ann", "bob", "ann"}, "bar")
                           .Build();
  EXPECT_EQ(data.users[UserIndex{0}], "ann");
  EXPECT_EQ(data.catalogue.id(ItemIndex{0}), "bar");
  EXPECT_THAT(data.groups, ElementsAre(ElementsAre(UserIndex{0}, UserIndex{1})));
  EXPECT_EQ(data.outings.size(), 2);
}

TEST(PartyOf, DependsOnWhoIsThereAndNotOnTheirOrder) {
  using Pair = std::array<std::string_view, 2>;
  EXPECT_EQ(PartyOf(Pair{"ann", "bob"}), PartyOf(Pair{"bob", "ann"}));
  EXPECT_NE(PartyOf(Pair{"ann", "bob"}), PartyOf(Pair{"ann", "cat"}));
  EXPECT_EQ(PartyOf(std::array<std::string_view, 1>{"ann"}), Party::kAlone);
}

TEST(BuildHistories, CountsAnOutingThatIsAlsoAnOwnRowOnce) {
  const std::vector<History> histories =
      BuildHistories(HandMadeTables()
                         .Row("ann", "bar", Noon(1) + 600)
                         .Row("bob", "bar", Noon(2))
                         .Together({"ann", "bob"}, "bar", Noon(1))
                         .Build());
  EXPECT_THAT(histories[0], ElementsAre(Field(&Visit::party, testing::Ne(Party::kAlone))));
  EXPECT_EQ(TotalCount(histories[0]), 1);
  EXPECT_EQ(TotalCount(histories[1]), 2);
}

TEST(IsLiked, GoesByTheLatestRating) {
  const std::vector<History> histories = BuildHistories(HandMadeTables()
                                                            .Row("ann", "bar", Noon(3), 1)
                                                            .Row("ann", "bar", Noon(1), 5)
                                                            .Row("ann", "bar", Noon(4))
                                                            .Row("bob", "bar", Noon(1))
                                                            .Build());
  EXPECT_FALSE(IsLiked(histories[0], 3));
  EXPECT_TRUE(IsLiked(histories[1], 3));
}

}  // namespace
}  // namespace potluck
