#include "core/engine/fair.h"

#include <gmock/gmock.h>

#include "core/eval/metrics.h"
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

TEST(FairList, LeavesFewerStrangersWithoutAHitThanAveraging) {
  const Dataset town = Canonical(GenerateSample({.users = 400, .items = 600}));
  const Split split = SplitAtTime(town, TimeCut(town, 0.2));
  const TrainedModel trained = QuickModel(split.train);
  const TestSet liked = OnlyLiked(ToTestSet(town, split.held_out), trained.model.liked_from);
  const std::vector<TestCase> cases = CasesForGroups(RandomGroups(liked, 5, 400, 1), liked);
  const auto without_hit = [&](v1::Aggregation aggregation) {
    const Method method{.aggregation = aggregation};
    return Tallies(MembersWithoutHit, *RunCases(trained.model, trained.members, cases, method, 10),
                   10);
  };
  const Estimate fewer =
      DifferenceOf(without_hit(v1::AGGREGATION_AVERAGE), without_hit(v1::AGGREGATION_FAIR));
  EXPECT_GT(fewer.mean, 2 * fewer.margin);
}

}  // namespace
}  // namespace potluck
