#include "core/train/trainer.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "core/data/random.h"
#include "core/engine/recommend.h"
#include "core/train/seen_policy.h"
#include "tests/core/hand_made_tables.h"
#include "tests/core/small_town.h"

namespace potluck {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

TrainingOutcome Trained(Dataset tables, const TrainOptions& options = QuickOptions(),
                        const TrainedModel* active = nullptr) {
  std::optional<ActiveModel> served;
  if (active != nullptr) served.emplace(active->model, active->members);
  return Train(std::move(tables), options, IgnoreProgress, served ? &*served : nullptr).value();
}

std::string NotesOf(const TrainedModel& trained) {
  return absl::StrJoin(trained.model.report.notes(), " ");
}

enum Lack { kRatings = 1, kTimes = 2, kGroups = 4, kFriends = 8, kOwnEvents = 16 };

Dataset TownWithout(int lacks) {
  Dataset town = GenerateSample(kSmallTown);
  for (Interaction& row : town.interactions) {
    if ((lacks & kRatings) != 0) row.rating = kNoRating;
    if ((lacks & kTimes) != 0) row.time = kNoTime;
  }
  for (Outing& outing : town.outings) {
    if ((lacks & kTimes) != 0) outing.time = kNoTime;
  }
  if ((lacks & kGroups) != 0) town.outings.clear();
  if ((lacks & kFriends) != 0) town.friendships.clear();
  if ((lacks & kOwnEvents) != 0) town.interactions.clear();
  return town;
}

class EveryKindOfData : public testing::TestWithParam<int> {};

TEST_P(EveryKindOfData, GivesADefaultThatBeatsPopularity) {
  const TrainingOutcome outcome = Trained(TownWithout(GetParam()));
  EXPECT_THAT(outcome.objections, IsEmpty());
  const auto& figures = outcome.model.report.validation();
  ASSERT_GE(figures.size(), 5);
  EXPECT_EQ(figures.begin()->scorer(), v1::SCORER_BLEND);
  EXPECT_EQ(figures.rbegin()->scorer(), v1::SCORER_POPULARITY);
  EXPECT_GT(figures.begin()->ndcg_at_10(), figures.rbegin()->ndcg_at_10());
}

INSTANTIATE_TEST_SUITE_P(Train, EveryKindOfData,
                         testing::Values(0, kRatings, kTimes, kGroups, kGroups | kFriends,
                                         kOwnEvents, kOwnEvents | kTimes | kFriends,
                                         kRatings | kTimes | kGroups | kFriends));

TEST(Train, TakesASafeDefaultOnThinDataAndSaysSo) {
  const TrainingOutcome outcome =
      Trained(HandMadeTables().Row("ann", "bar").Row("ann", "bar").Row("bob", "zoo").Build());
  EXPECT_THAT(NotesOf(outcome), HasSubstr("Too few events"));
  v1::RecommendForGroupRequest request;
  request.add_member_ids("bob");
  EXPECT_EQ(Recommend(outcome.model, outcome.members, request)->items(0).item_id(), "zoo");
}

TEST(Train, LearnsNothingFromHeldOutRows) {
  const Dataset town = Canonical(GenerateSample(kSmallTown));
  const Time cut = TimeCut(town, 0.2);
  Dataset changed = town;
  for (Interaction& row : changed.interactions) {
    if (row.time >= cut) row = {row.user, changed.catalogue.Intern("leak"), row.time, 9};
  }
  for (Outing& outing : changed.outings) {
    if (outing.time >= cut) outing.item = changed.catalogue.Intern("leak");
  }
  const TrainingOutcome one = Trained(SplitAtTime(town, cut).train);
  const TrainingOutcome other = Trained(SplitAtTime(Canonical(changed), cut).train);
  EXPECT_EQ(one.model.blend, other.model.blend);
  EXPECT_TRUE(one.model.items.factors() == other.model.items.factors());
  EXPECT_TRUE(one.model.items.biases() == other.model.items.biases());
  EXPECT_EQ(one.model.report.DebugString(), other.model.report.DebugString());
}

TEST(Train, ExcludesSeenItemsOnlyWherePeopleDoNotReturn) {
  EXPECT_EQ(Trained(TownWithout(0)).model.defaults.seen_policy, v1::SEEN_POLICY_KEEP);
  HandMadeTables films;
  for (int row = 0; row < 300; ++row) films.Row(std::to_string(row % 20), std::to_string(row % 31));
  EXPECT_EQ(Trained(films.Build()).model.defaults.seen_policy, v1::SEEN_POLICY_EXCLUDE_ANY);
}

TEST(SeenPolicyFor, SeesThatAGroupReturnsThoughItsMembersCheckInLate) {
  HandMadeTables tables;
  for (int day = 0; day < 60; ++day) {
    const std::string place = std::to_string(day / 2);
    tables.Together({"ann", "bob"}, place, Noon(day))
        .Row("ann", place, Noon(day))
        .Row("bob", place, Noon(day) + 300);
  }
  EXPECT_EQ(SeenPolicyFor(MakeTrainingSet(tables.Build())), v1::SEEN_POLICY_KEEP);
}

TEST(HoldOut, LeavesOutAGroupThatNoRequestCouldName) {
  Dataset town = GenerateSample(kSmallTown);
  std::vector<UserIndex>& crowd = town.groups.emplace_back(1, UserIndex{0});
  while (crowd.size() <= 1'000) crowd.push_back(town.users.Intern(std::to_string(crowd.size())));
  const Time newest = std::ranges::max(town.outings, {}, &Outing::time).time;
  town.outings.push_back({static_cast<GroupIndex>(town.groups.size() - 1), ItemIndex{0}, newest});
  EXPECT_THAT(Trained(town).objections, IsEmpty());
}

TEST(Retraining, KeepsTheActiveVersionsDefaultsUnlessToldOtherwise) {
  TrainedModel active = QuickModel(TownWithout(0));
  active.model.defaults = {v1::AGGREGATION_LEAST_MISERY, v1::SEEN_POLICY_EXCLUDE_ALL};
  TrainOptions options = QuickOptions();
  options.seen_policy = v1::SEEN_POLICY_UNSPECIFIED;
  const Defaults defaults = Trained(TownWithout(0), options, &active).model.defaults;
  EXPECT_EQ(defaults.aggregation, v1::AGGREGATION_LEAST_MISERY);
  EXPECT_EQ(defaults.seen_policy, v1::SEEN_POLICY_KEEP);
  EXPECT_EQ(Trained(TownWithout(0), QuickOptions(), &active).model.defaults.seen_policy,
            v1::SEEN_POLICY_EXCLUDE_ALL);
}

TEST(Retraining, ObjectsToDataThatHasShrunkButNotToDataThatHasGrown) {
  const Dataset town = Canonical(TownWithout(0));
  const Dataset early = SplitAtTime(town, TimeCut(town, 0.7)).train;
  const TrainingOutcome first = Trained(early);
  const TrainingOutcome second = Trained(town, QuickOptions(), &first);
  EXPECT_THAT(second.objections, IsEmpty());
  EXPECT_THAT(Trained(early, QuickOptions(), &second).objections, ElementsAre(HasSubstr("shrunk")));
}

TEST(Retraining, ObjectsToAnExportThatScrambledThePast) {
  Dataset town = Canonical(GenerateSample({.users = 300, .items = 300}));
  const Time cut = TimeCut(town, 0.2);
  const TrainingOutcome active = Trained(SplitAtTime(town, cut).train);
  Random random(1);
  const auto scramble = [&](auto& rows) {
    for (auto& row : rows) {
      if (row.time < cut) row.item = static_cast<ItemIndex>(random.Below(town.catalogue.size()));
    }
  };
  scramble(town.interactions);
  scramble(town.outings);
  EXPECT_THAT(Trained(town, QuickOptions(), &active).objections,
              testing::Contains(HasSubstr("clearly worse than the active version")));
}

TEST(Train, ObjectsToADefaultThatLosesToABaseline) {
  Tuning tuning;
  const auto ranked = [](std::size_t above) {
    return std::vector<CaseResult>(100, {.answers = {{1, Standing{.above = above}}}});
  };
  tuning.showings = {{{v1::SCORER_BLEND}, ranked(5)}, {{v1::SCORER_VISITS}, ranked(0)}};
  EXPECT_THAT(CheckAgainstBaselines(tuning), testing::Optional(HasSubstr("visits baseline")));
  tuning.showings.front().results = ranked(0);
  EXPECT_EQ(CheckAgainstBaselines(tuning), std::nullopt);
}

}  // namespace
}  // namespace potluck
