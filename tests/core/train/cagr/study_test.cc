#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "core/eval/metrics.h"
#include "core/study/cagr_rivals.h"
#include "core/study/cagr_study.h"
#include "core/study/sigr.h"
#include "tests/core/train/cagr/gradient_check.h"
#include "tests/core/train/cagr/planted_clubs.h"

namespace potluck {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;

CagrOptions Tiny(CagrOptions options = {}) {
  options.dimensions = 8;
  options.heads = 2;
  options.negatives = 6;
  options.examples = 30'000;
  return options;
}

TEST(InfluencePooling, HasGradientsThatMatchFiniteDifferences) {
  const TrainingSet data = MakeTrainingSet(PlantClubs());
  GradientCheck(data, Tiny({.convolution = CagrConvolution::kNone, .batch_size = 8}),
                InfluencePooling(data.tables, 1))
      .Run();
}

TEST(InfluencePooling, LearnsThatWellConnectedPeopleDecide) {
  Dataset tables = PlantClubs();
  for (std::size_t leader = 0; leader < kLeaders; ++leader) {
    for (std::size_t other = 0; other < leader; ++other) {
      tables.friendships.push_back({static_cast<UserIndex>(other), static_cast<UserIndex>(leader)});
    }
  }
  const TrainingSet data = MakeTrainingSet(Canonical(tables));
  const GroupScorer scorer =
      TrainSigrScorer(data, Tiny({.convolution = CagrConvolution::kNone, .network_rate = 0.01}),
                      IgnoreProgress)
          .value();
  Random random(99);
  int following = 0;
  for (int trial = 0; trial < 100; ++trial) {
    const std::vector<UserIndex> party = DrawParty(random);
    const std::vector<float> scores = scorer(party);
    const auto best = static_cast<ItemIndex>(std::ranges::max_element(scores) - scores.begin());
    following += ClubOf(best) == ClubOf(party.front()) ? 1 : 0;
  }
  EXPECT_GT(following, 90);  // Averaging would get a third.
}

TEST(FixedRuleScorer, SumsOrTakesTheExtremesOfTheMembersScores) {
  CagrModel model{.users = Matrix(2, 1), .items = Matrix(2, 1), .item_biases = {0, 1}};
  std::ranges::copy(std::vector<float>{2, -1}, model.users.values().begin());
  std::ranges::copy(std::vector<float>{1, -3}, model.items.values().begin());
  const std::vector both = {UserIndex{0}, UserIndex{1}};
  EXPECT_THAT(FixedRuleScorer(model, FixedRule::kAverage)(both), ElementsAre(1, -1));
  EXPECT_THAT(FixedRuleScorer(model, FixedRule::kLeastMisery)(both), ElementsAre(-1, -5));
  EXPECT_THAT(FixedRuleScorer(model, FixedRule::kMostPleasure)(both), ElementsAre(2, 4));
}

// Two friends visit items 0 to 9 together, one a day.
Dataset TenDaysTogether() {
  Dataset tables;
  tables.friendships = {{tables.users.Intern("a"), tables.users.Intern("b")}};
  for (int day = 0; day < 10; ++day) {
    const ItemIndex item = tables.catalogue.Intern(absl::StrCat(day));
    tables.interactions.push_back({UserIndex{0}, item, day * kSecondsPerDay});
    tables.interactions.push_back({UserIndex{1}, item, day * kSecondsPerDay});
  }
  return tables;
}

TEST(SplitOutings, DerivesOutingsAndHoldsOutTheNewestWithTheirVisits) {
  const CagrStudyData data = SplitOutings(TenDaysTogether(), {}, false, 1).value();
  EXPECT_EQ(data.train.tables.outings.size(), 8);
  EXPECT_EQ(data.train.histories[0].size(), 8);
  ASSERT_EQ(data.test.size(), 1);
  EXPECT_THAT(data.test[0].items, ElementsAre(ItemIndex{8}, ItemIndex{9}));
}

TEST(SplitOutings, ValidatesOnTheEndOfTrainingAndNeverOnTheTest) {
  const CagrStudyData data = SplitOutings(TenDaysTogether(), {}, true, 1).value();
  EXPECT_EQ(data.train.histories[0].size(), 7);
  EXPECT_THAT(data.test.at(0).items, ElementsAre(ItemIndex{7}));
}

TEST(SplitOutings, SaysWhatDataWithoutOutingsLacks) {
  Dataset strangers = TenDaysTogether();
  strangers.friendships.clear();
  EXPECT_THAT(SplitOutings(strangers, {}, false, 1).status().ToString(), HasSubstr("friends"));
}

TEST(RankOutings, LeavesOutWhatTheGroupHasHadAndSharesTies) {
  Dataset tables = TenDaysTogether();
  tables.groups = {{UserIndex{0}, UserIndex{1}}};
  tables.outings = {{GroupIndex{0}, ItemIndex{0}}, {GroupIndex{0}, ItemIndex{1}}};
  const TestSet test = {.outings = {{{"a", "b"}, "1"},  // A return: ranked 1st.
                                    {{"a", "b"}, "3"},  // Behind 2, level with 4: 2nd or 3rd.
                                    {{"a", "b"}, "unknown"},
                                    {{"a", "stranger"}, "2"},  // Another group: 3rd.
                                    {{"stranger"}, "0"}}};
  const std::vector<CaseResult> results =
      RankOutings(SplitOutings(tables, test, false, 1).value(),
                  [](auto) { return std::vector<float>{9, 8, 7, 6, 6, 0, 0, 0, 0, 0}; });
  EXPECT_DOUBLE_EQ(Measure(Hits, results, 2).mean, 1.5 / 5);
  EXPECT_DOUBLE_EQ(Measure(ReciprocalRank, results, 10).mean, (1 + 5.0 / 12 + 1.0 / 3) / 5);
}

auto IsNamed(const char* name) { return Field(&CagrTable::Row::method, HasSubstr(name)); }

TEST(RunCagrStudy, ShowsAttentionBeatingFixedRulesWhereALeaderDecides) {
  const CagrStudyData data = SplitOutings(PlantClubs(/*outings=*/400), {}, false, 1).value();
  const auto tables = RunCagrStudy(data, {.base = Tiny(), .experiments = {1}}).value().tables;
  const std::vector<CagrTable::Row>& rows = tables.at(0).rows;
  EXPECT_TRUE(rows.at(0).is_base);
  EXPECT_GT(rows[0].hits[kHeadlineCutoff].mean, 0.8);  // A club has ten items.
  ASSERT_THAT(rows.at(2), IsNamed("BGEM, average"));
  EXPECT_LT(rows[2].gain.mean + rows[2].gain.margin, 0);
}

TEST(RunCagrStudy, HasEveryVariantOfThePaper) {
  CagrOptions base = Tiny(PaperCagrOptions());
  base.examples = 400;
  const auto tables =
      RunCagrStudy(SplitOutings(PlantClubs(), {}, false, 1).value(), {.base = base, .seeds = 2})
          .value()
          .tables;
  ASSERT_EQ(tables.size(), 4);
  EXPECT_THAT(tables[1].rows, ElementsAre(IsNamed("(C)"), IsNamed("(G)"), IsNamed("(N)")));
  EXPECT_THAT(tables[2].rows,
              ElementsAre(IsNamed("JT-G"), IsNamed("JT-C"), IsNamed("TST"), IsNamed("(ST)")));
  EXPECT_EQ(tables[3].rows.size(), 11);
  for (const CagrTable& table : tables) {
    EXPECT_EQ(std::ranges::count_if(table.rows, &CagrTable::Row::is_base), 1) << table.title;
  }
}

}  // namespace
}  // namespace potluck
