#include "core/eval/trial.h"

#include <gtest/gtest.h>

#include "core/engine/recommend.h"
#include "core/eval/metrics.h"
#include "tests/core/small_town.h"

namespace potluck {
namespace {

class Trial : public testing::Test {
 protected:
  Trial() {
    const Split split = SplitAtTime(town_, TimeCut(town_, 0.2));
    trained_ = QuickModel(split.train);
    const TestSet test = ToTestSet(town_, split.held_out);
    cases_ = CasesOf(test.outings, test);
  }

  double HitsAtTen() const {
    return Measure(Hits, *RunCases(trained_.model, trained_.members, cases_, {}, 10), 10).mean;
  }

  Dataset town_ = Canonical(GenerateSample(kSmallTown));
  TrainedModel trained_;
  std::vector<TestCase> cases_;
};

TEST_F(Trial, CountsTheHitsInTheListsThatAreServed) {
  double hits = 0;
  for (const TestCase& test_case : cases_) {
    const auto served = Recommend(trained_.model, trained_.members, RequestFor(test_case, {}));
    for (const v1::RecommendedItem& item : served->items()) {
      hits += static_cast<double>(std::ranges::count(test_case.item_ids, item.item_id()));
    }
  }
  EXPECT_GT(hits, 0);
  EXPECT_DOUBLE_EQ(HitsAtTen(), hits / static_cast<double>(EventsIn(cases_)));
}

TEST_F(Trial, AConstantScorerIsAtChanceInTheWholeCatalogue) {
  trained_.model.blend = {};
  EXPECT_NEAR(HitsAtTen(), 10.0 / static_cast<double>(town_.catalogue.size()), 1e-12);
}

TEST_F(Trial, AConstantScorerIsAtChanceAmongNegativesThatRepeatThePositive) {
  trained_.model.blend = {};
  for (TestCase& test_case : cases_) {
    test_case.item_ids = {town_.catalogue.id(ItemIndex{0})};
    for (std::uint32_t item = 0; item < 40; ++item) {
      test_case.negative_ids.push_back(town_.catalogue.id(ItemIndex{item}));
    }
  }
  EXPECT_NEAR(HitsAtTen(), 0.25, 1e-12);
}

TEST_F(Trial, AnItemThatTheModelLacksIsAMiss) {
  for (TestCase& test_case : cases_) test_case.item_ids = {"opened last week"};
  EXPECT_EQ(HitsAtTen(), 0);
}

}  // namespace
}  // namespace potluck
