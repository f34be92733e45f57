#include "core/train/cagr/trainer.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <cmath>
#include <limits>
#include <vector>

#include "core/model/kernels.h"
#include "core/train/cagr/early_stop.h"
#include "core/train/cagr/parameters.h"
#include "core/train/cagr/plan.h"
#include "tests/core/train/cagr/planted_clubs.h"

namespace potluck {
namespace {

using ::testing::HasSubstr;

CagrOptions Small(CagrOptions options = {}) {
  options.dimensions = 16;
  options.heads = 2;
  options.negatives = std::min<std::size_t>(options.negatives, 32);
  options.examples = 60'000;
  return options;
}

absl::StatusOr<CagrModel> Fit(const CagrOptions& options, Dataset tables = PlantClubs(),
                              const HeldOut& held_out = {}) {
  return TrainCagr(MakeTrainingSet(std::move(tables)), held_out, options, IgnoreProgress);
}

std::size_t FavouriteClub(const CagrModel& model, std::span<const float> taste) {
  std::vector<float> totals(kClubs);
  for (std::size_t item = 0; item < kClubItems; ++item) {
    totals[item % kClubs] += InnerProduct(taste, model.items.Row(item)) + model.item_biases[item];
  }
  return std::ranges::max_element(totals) - totals.begin();
}

double ShareOfUsersPlaced(const CagrModel& model) {
  double placed = 0;
  for (std::size_t user = 0; user < kClubUsers; ++user) {
    placed += FavouriteClub(model, model.users.Row(user)) == user % kClubs ? 1 : 0;
  }
  return placed / kClubUsers;
}

// Of parties that never went out before. Averaging the members would get a third.
double ShareOfPartiesThatFollowTheLeader(const CagrModel& model) {
  constexpr int kParties = 200;
  Random random(99);
  double following = 0;
  for (int trial = 0; trial < kParties; ++trial) {
    const std::vector<UserIndex> party = DrawParty(random);
    const AttendedGroup group = Attend(model.attention.value(), GatherRows(model.users, party));
    const Matrix taste = Product({group.weights, 1, party.size()}, group.members);
    following += FavouriteClub(model, taste.values()) == ClubOf(party.front()) ? 1 : 0;
  }
  return following / kParties;
}

TEST(TrainCagr, FindsTastesAndWhoDecides) {
  const CagrModel model = Fit(Small()).value();
  EXPECT_EQ(ShareOfUsersPlaced(model), 1);
  EXPECT_GT(ShareOfPartiesThatFollowTheLeader(model), 0.9);
}

TEST(TrainCagr, FindsWhoDecidesUnderEachSchedule) {
  for (const CagrSchedule schedule : {CagrSchedule::kTwoStage, CagrSchedule::kSimple}) {
    const CagrModel model = Fit(Small({.schedule = schedule})).value();
    EXPECT_GT(ShareOfPartiesThatFollowTheLeader(model), 0.7) << Ordinal(schedule);
  }
}

TEST(TrainCagr, FindsWhoDecidesAsPublished) {
  EXPECT_GT(ShareOfPartiesThatFollowTheLeader(Fit(Small(PaperCagrOptions())).value()), 0.7);
}

TEST(TrainCagr, HasNoAttentionWithoutGroupsToLearnFrom) {
  const CagrModel model = Fit(Small(), PlantClubs(/*outings=*/0)).value();
  EXPECT_FALSE(model.attention.has_value());
  EXPECT_EQ(ShareOfUsersPlaced(model), 1);
  EXPECT_FALSE(Fit(Small({.schedule = CagrSchedule::kUsersOnly}))->attention.has_value());
  EXPECT_THAT(Fit(Small({.schedule = CagrSchedule::kSimple}), PlantClubs(0)).status().ToString(),
              HasSubstr("outings alone"));
}

bool AreSame(const CagrModel& one, const CagrModel& other) {
  return one.users == other.users && one.items == other.items &&
         one.item_biases == other.item_biases && one.attention == other.attention;
}

TEST(TrainCagr, DependsOnTheSeedAndNotOnTheThreads) {
  const tbb::global_control allow(tbb::global_control::max_allowed_parallelism, 5);
  for (CagrOptions options :
       {Small(), Small(PaperCagrOptions()), Small({.convolution = CagrConvolution::kGraphSage})}) {
    options.examples = 5'000;
    const auto fit_on = [&](int threads) {
      return tbb::task_arena(threads).execute([&] { return Fit(options).value(); });
    };
    const CagrModel alone = fit_on(1);
    EXPECT_TRUE(AreSame(alone, fit_on(2)));
    EXPECT_TRUE(AreSame(alone, fit_on(5)));
    ++options.seed;
    EXPECT_FALSE(AreSame(alone, fit_on(1)));
  }
}

TEST(TrainCagr, RefusesToReturnAModelThatDiverged) {
  const auto model = Fit(Small({.optimiser = CagrOptimiser::kSgd, .embedding_rate = 1e6}));
  EXPECT_THAT(model.status().ToString(), HasSubstr("diverged"));
}

TEST(TrainCagr, NamesASettingThatMakesNoSense) {
  const auto complaint = [](const CagrOptions& options) {
    return Fit(options).status().ToString();
  };
  EXPECT_THAT(complaint({.heads = 0}), HasSubstr("heads"));
  EXPECT_THAT(complaint({.dimensions = 10, .heads = 4}), HasSubstr("heads"));
  EXPECT_THAT(complaint({.eta = -1}), HasSubstr("eta"));
  EXPECT_THAT(complaint({.group_negatives = CagrNegatives::kGroupAware}), HasSubstr("sigmoid"));
  EXPECT_THAT(complaint({.penalty = std::numeric_limits<float>::quiet_NaN()}),
              HasSubstr("penalty"));
}

TEST(TrainCagr, CopesWithOneUserAndOneItem) {
  Dataset tables;
  tables.interactions.push_back({tables.users.Intern("u"), tables.catalogue.Intern("i")});
  EXPECT_TRUE(std::isfinite(Fit({}, tables).value().users.Row(0)[0]));
}

// Visits to the items of the club `shift` places on from each user's own.
HeldOut VisitsToClub(std::size_t shift) {
  HeldOut held_out;
  Random random(3);
  for (std::size_t visit = 0; visit < 10 * kClubUsers; ++visit) {
    const auto user = static_cast<UserIndex>(visit % kClubUsers);
    held_out.interactions.push_back(
        {user, DrawFromClub<ItemIndex>(ClubOf(user) + shift, 0, kClubItems, random)});
  }
  return held_out;
}

TEST(TrainCagr, StopsOnlyWhenHeldOutEventsSufferAndCanRepeatTheStop) {
  CagrOptions options = Small({.embedding_rate = 0.02});
  const Dataset tables = PlantClubs(/*outings=*/0);
  const std::size_t planned = Fit(options, tables)->steps;
  EXPECT_EQ(Fit(options, tables, VisitsToClub(0))->steps, planned);

  Dataset crowded = tables;  // Everyone has had everything once, so no rival is excused.
  for (std::size_t pair = 0; pair < kClubUsers * kClubItems; ++pair) {
    crowded.interactions.push_back(
        {static_cast<UserIndex>(pair / kClubItems), static_cast<ItemIndex>(pair % kClubItems)});
  }
  crowded = Canonical(crowded);
  const CagrModel stopped = Fit(options, crowded, VisitsToClub(1)).value();
  EXPECT_LT(stopped.steps, planned / 2);
  options.steps = stopped.steps;
  EXPECT_TRUE(AreSame(stopped, Fit(options, crowded).value()));
}

TEST(EarlyStop, IgnoresNoiseButNotThreeClearSetbacks) {
  EarlyStop stop;
  EXPECT_TRUE(stop.Keeps({0.5, 0.5, 0.5, 0.5}));
  EXPECT_TRUE(stop.Keeps({0.9, 0.1, 0.8, 0.1}));
  for (int setback = 0; setback < 3; ++setback) {
    EXPECT_FALSE(stop.ShouldStop());
    EXPECT_FALSE(stop.Keeps({0.4, 0.41, 0.39, 0.4}));
  }
  EXPECT_TRUE(stop.ShouldStop());
}

TEST(CagrPlan, SharesExamplesByEtaTogetherOrInTurn) {
  CagrOptions options = {.eta = 3, .batch_size = 50, .examples = 10'000};
  const CagrPlan joint(options, 1000, 100);
  EXPECT_EQ(joint.steps() * joint.batches_per_step(), 200);
  EXPECT_EQ(joint.At(0).group_share, 0.25);

  options.schedule = CagrSchedule::kTwoStage;
  const CagrPlan staged(options, 1000, 100);
  EXPECT_EQ(staged.At(staged.steps() * 3 / 4 - 1).group_share, 0);
  EXPECT_EQ(staged.At(staged.steps() * 3 / 4).group_share, 1);
}

}  // namespace
}  // namespace potluck
