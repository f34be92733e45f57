#include "core/train/summary_rows.h"

#include <gtest/gtest.h>

#include <string>

#include "tests/core/hand_made_tables.h"

namespace potluck {
namespace {

// Ann's own table lists each of 40 places once, and she made one or two outings to each.
std::size_t RowsAfterHoldingEveryOutingOut(bool returns, Time time_of_rows) {
  HandMadeTables tables;
  for (int place = 0; place < 40; ++place) {
    const std::string item = std::to_string(place);
    tables.Row("ann", item, time_of_rows).Together({"ann"}, item);
    if (returns) tables.Together({"ann"}, item);
  }
  const TrainingSet data = MakeTrainingSet(tables.Build());
  Split split = SplitAtRandom(data.tables, /*share=*/1, /*seed=*/1);
  RestoreSummaryRows(data, /*seed=*/1, split);
  return split.train.interactions.size();
}

TEST(RestoreSummaryRows, GivesRowsBackOnlyInASummaryOfPeopleWhoReturn) {
  EXPECT_EQ(RowsAfterHoldingEveryOutingOut(/*returns=*/true, kNoTime), 40);
  EXPECT_EQ(RowsAfterHoldingEveryOutingOut(/*returns=*/false, kNoTime), 0);
  EXPECT_EQ(RowsAfterHoldingEveryOutingOut(/*returns=*/true, Noon(1)), 0);
}

}  // namespace
}  // namespace potluck
