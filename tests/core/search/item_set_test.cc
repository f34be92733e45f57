#include "core/search/item_set.h"

#include <gtest/gtest.h>

namespace potluck {
namespace {

TEST(ItemSet, AllHoldsExactlyTheCatalogue) {
  for (const std::size_t size : {0, 1, 63, 64, 65, 128}) {
    EXPECT_EQ(ItemSet::All(size).Count(), size);
    EXPECT_EQ(ItemSet::None(size).Count(), 0U);
  }
}

TEST(ItemSet, IntersectionKeepsWhatBothHold) {
  ItemSet few = ItemSet::None(100);
  few.Add(ItemIndex{3});
  few.Add(ItemIndex{70});
  ItemSet most = ItemSet::All(100);
  most.Remove(ItemIndex{3});
  few.Intersect(most);
  EXPECT_EQ(few.Count(), 1U);
  EXPECT_TRUE(few.Contains(ItemIndex{70}));
}

}  // namespace
}  // namespace potluck
