#include "core/engine/fair.h"

#include <gmock/gmock.h>

#include "core/eval/metrics.h"
#include "tests/core/hand_made_tables.h"
#include "tests/core/small_town.h"

namespace potluck {
namespace {

using ::testing::ElementsAre;

// Three items for the first member, and one for the second.
const std::vector<std::vector<Utility>> kPool = {{{0, 1}}, {{0, 0.9}}, {{0, 0.8}}, {{1, 0.5}}};

TEST(PickFairly, TurnsToWhoeverHasBeenServedLeast) {
  EXPECT_THAT(PickFairly(kPool, std::vector{0.5, 0.5}, 3), ElementsAre(0, 3, 1));
}

TEST(PickFairly, FollowsTheWeights) {
  EXPECT_THAT(PickFairly(kPool, std::vector{0.9, 0.1}, 9), ElementsAre(0, 1, 2, 3));
}

TEST(FairList, GivesAMinorityTheHitsThatAveragingDeniesIt) {
  HandMadeTables tables;
  TestSet later;
  for (const std::string club : {"jazz", "hike"}) {
    for (int visit = 0; visit < 6 * 15; ++visit) {
      const std::string fan = club + "-fan-" + std::to_string(visit % 6);
      const std::string place = club + std::to_string(visit / 6);
      tables.Row(fan, place);
      later.interactions.push_back({{fan}, place});
    }
  }
  const TrainedModel trained = QuickModel(tables.Build());
  const std::vector<Ids> groups = {{"hike-fan-1", "jazz-fan-1", "jazz-fan-2", "jazz-fan-3"}};
  const auto without_hit = [&](v1::Aggregation aggregation) {
    const auto results = RunCases(trained.model, trained.members, CasesForGroups(groups, later),
                                  {.aggregation = aggregation}, 10);
    return Measure(MembersWithoutHit, *results, 10).mean;
  };
  EXPECT_EQ(without_hit(v1::AGGREGATION_AVERAGE), 0.25);
  EXPECT_EQ(without_hit(v1::AGGREGATION_FAIR), 0);
}

}  // namespace
}  // namespace potluck
