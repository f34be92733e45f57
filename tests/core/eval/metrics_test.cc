#include "core/eval/metrics.h"

#include <gtest/gtest.h>

#include <cmath>

namespace potluck {
namespace {

double MeanOf(Metric metric, const CaseResult& result, std::size_t n) {
  return Measure(metric, {&result, 1}, n).mean;
}

TEST(Metrics, AgreeWithAWorkedExample) {
  // Ranks 1 (two events) and 3, and an item that is not in the list.
  const CaseResult result{.answers = {{2, Standing{.above = 0}}, {1, Standing{.above = 2}}, {}}};
  EXPECT_DOUBLE_EQ(MeanOf(Hits, result, 5), 3.0 / 4);
  EXPECT_DOUBLE_EQ(MeanOf(Hits, result, 2), 2.0 / 4);
  EXPECT_DOUBLE_EQ(MeanOf(ReciprocalRank, result, 5), (2 + 1.0 / 3) / 4);
  EXPECT_DOUBLE_EQ(MeanOf(Ndcg, result, 5), 1.5 / (1.5 + 1 / std::log2(3)));
  EXPECT_DOUBLE_EQ(MeanOf(Recall, result, 5), 2.0 / 3);
  EXPECT_DOUBLE_EQ(MeanOf(Recall, result, 2), 1.0 / 2);
  EXPECT_DOUBLE_EQ(MeanOf(Precision, result, 5), 2.0 / 5);
}

TEST(Metrics, GiveATiedItemTheMeanOverItsPossibleRanks) {
  const CaseResult result{.answers = {{1, Standing{.above = 1, .tied = 4}}}};
  EXPECT_DOUBLE_EQ(MeanOf(Hits, result, 3), 0.5);
  EXPECT_DOUBLE_EQ(MeanOf(ReciprocalRank, result, 3), (1.0 / 2 + 1.0 / 3) / 4);
}

TEST(Metrics, JudgeFairnessMemberByMember) {
  CaseResult result{.list = {ItemIndex{1}, ItemIndex{2}},
                    .liked_by_member = {{ItemIndex{1}}, {ItemIndex{2}, std::nullopt}}};
  EXPECT_EQ(MeanOf(MembersWithoutHit, result, 2), 0);
  EXPECT_EQ(MeanOf(RecallBalance, result, 2), 0.5);
  EXPECT_EQ(MeanOf(MembersWithoutHit, result, 1), 0.5);
  EXPECT_EQ(MeanOf(RecallBalance, result, 1), 0);
}

TEST(EstimateOf, GivesTheTextbookIntervalOfAProportion) {
  std::vector<Tally> cases(400, {0, 1});
  std::fill_n(cases.begin(), 100, Tally{1, 1});
  const Estimate estimate = EstimateOf(cases);
  EXPECT_DOUBLE_EQ(estimate.mean, 0.25);
  EXPECT_NEAR(estimate.margin, 1.96 * std::sqrt(0.25 * 0.75 / 400), 1e-4);
}

TEST(EstimateOf, IsNoSurerForOneCasesRepeatedEvents) {
  const std::vector<Tally> once = {{1, 1}, {0, 1}, {1, 1}};
  const std::vector<Tally> tenfold = {{10, 10}, {0, 10}, {10, 10}};
  EXPECT_DOUBLE_EQ(EstimateOf(tenfold).margin, EstimateOf(once).margin);
}

}  // namespace
}  // namespace potluck
