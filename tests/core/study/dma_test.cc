#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <tbb/global_control.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <vector>

#include "core/model/kernels.h"
#include "core/study/cosine_kmeans.h"
#include "core/study/dma_baselines.h"
#include "core/study/dma_study.h"
#include "core/study/dma_trial.h"
#include "core/study/group_mining.h"
#include "core/study/nmf.h"
#include "tests/core/train/timesvd/planted_ratings.h"

namespace potluck {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Optional;
using testing::UnorderedElementsAre;
using Groups = std::vector<std::vector<UserIndex>>;

constexpr ItemIndex kA{0};
constexpr ItemIndex kB{1};
constexpr ItemIndex kC{2};
constexpr ItemIndex kD{3};

Matrix MatrixOf(std::size_t columns, const std::vector<float>& values) {
  Matrix matrix(values.size() / columns, columns);
  std::ranges::copy(values, matrix.values().begin());
  return matrix;
}

TEST(Nmf, PredictsAMissingEntryOfARankOneMatrix) {
  // The outer product of (1, 2, 3) and (1, 2), without its last entry.
  const SparseMatrix matrix{2, {{{0, 1}, {1, 2}}, {{0, 2}, {1, 4}}, {{0, 3}}}};
  NmfOptions options{.factors = 1, .iterations = 500, .penalty = 1e-5F};
  const Factorisation unknown = FactoriseNonNegative(matrix, options);
  EXPECT_NEAR(InnerProduct(unknown.rows.Row(2), unknown.columns.Row(1)), 6, 0.01);

  options.missing_is_zero = true;
  options.factors = 2;
  const Factorisation zero = FactoriseNonNegative(matrix, options);
  EXPECT_NEAR(InnerProduct(zero.rows.Row(2), zero.columns.Row(1)), 0, 0.05);
  EXPECT_THAT(zero.rows.values(), testing::Each(testing::Ge(0)));
}

TEST(CosineKmeans, ClustersByDirectionAndNotByLength) {
  const Points points = DensePoints(MatrixOf(2, {1, 0.1F, 0.1F, 1, 100, 0, 0, 100}));
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    EXPECT_THAT(ClusterByCosine(points, 2, seed),
                UnorderedElementsAre(ElementsAre(0, 2), ElementsAre(1, 3)));
  }
}

TEST(CosineKmeans, TreatsFactorsWithCorrectionsAsTheRowsThatTheyStandFor) {
  Random random(3);
  Points points{Matrix(40, 3), Matrix(9, 3), {.columns = 9}};
  for (float& value : points.weights.values()) value = random.Normal();
  for (float& value : points.basis.values()) value = random.Normal();
  Matrix dense = Product(points.weights, Transposed(points.basis));
  for (std::uint32_t row = 0; row < dense.rows(); ++row) {
    const SparseEntry entry{row % 9, 3 * random.Normal()};
    points.corrections.rows.push_back({entry});
    dense.Row(row)[entry.column] += entry.value;
  }
  EXPECT_EQ(ClusterByCosine(points, 4, 1), ClusterByCosine(DensePoints(dense), 4, 1));
}

// Planted users are of two kinds, by the parity of their index.
double ShareOfOneKind(const Groups& groups) {
  const auto pure = std::ranges::count_if(groups, [](const std::vector<UserIndex>& group) {
    return std::ranges::all_of(
        group, [&](UserIndex user) { return Ordinal(user) % 2 == Ordinal(group[0]) % 2; });
  });
  return static_cast<double>(pure) / static_cast<double>(groups.size());
}

TEST(MineGroups, FindsPlantedKindsWhereRandomGroupsMixThem) {
  const TrainingSet data = MakeTrainingSet(PlantRatings(80, 60).tables);
  EXPECT_GT(ShareOfOneKind(MineGroups(data, {.method = Mining::kNmf}).value()), 0.9);
  EXPECT_GT(ShareOfOneKind(MineGroups(data, {.method = Mining::kRatingVectors}).value()), 0.9);
  EXPECT_LT(ShareOfOneKind(MineGroups(data, {.method = Mining::kRandom}).value()), 0.2);
}

TEST(MineGroups, FindsPlantedKindsFromVisitsAlone) {
  Dataset tables = PlantRatings(80, 60).tables;
  std::erase_if(tables.interactions, [](const Interaction& row) { return row.rating < 3; });
  for (Interaction& row : tables.interactions) row.rating = kNoRating;
  EXPECT_GT(ShareOfOneKind(MineGroups(MakeTrainingSet(tables), {.factors = 2}).value()), 0.9);
}

TEST(MineGroups, GivesDistinctMembersUpToEveryoneAndRefusesMore) {
  const TrainingSet data = MakeTrainingSet(PlantRatings(12, 30).tables);
  for (const std::size_t size : {1, 5, 12}) {
    const Groups groups = MineGroups(data, {.size = size, .count = 7, .clusters = 50}).value();
    ASSERT_EQ(groups.size(), 7U);
    for (const auto& group : groups) EXPECT_EQ(std::set(group.begin(), group.end()).size(), size);
  }
  EXPECT_THAT(std::string(MineGroups(data, {.size = 13}).status().message()), HasSubstr("has 12"));
}

TEST(MineGroups, DependsOnTheSeedButNotOnTheThreads) {
  const TrainingSet data = MakeTrainingSet(PlantRatings(80, 60).tables);
  const Groups groups = MineGroups(data, {}).value();
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  EXPECT_EQ(MineGroups(data, {}).value(), groups);
  EXPECT_NE(MineGroups(data, {.seed = 2}).value(), groups);
}

TEST(MemberNdcg, SkipsUnratedItemsAndComparesWithTheMembersBestOrder) {
  const std::vector<ScoredItem> ranking = {{kA, 4}, {kB, 3}, {kC, 2}, {kD, 1}};
  // (2 + 5 / log2 3) / (5 + 4 / log2 3)
  EXPECT_THAT(MemberNdcg(ranking, {{kA, 2}, {kC, 5}, {kD, 4}}, 2, 0),
              Optional(DoubleNear(0.685119, 1e-5)));
  EXPECT_EQ(MemberNdcg(ranking, {{kB, 5}}, 2, 0), std::nullopt);
}

TEST(FMeasure, CountsAnItemAsLikedOnlyIfEveryRaterLikesIt) {
  const std::vector<TrueRatings> members = {{{kA, 5}, {kB, 5}, {kC, 4}, {kD, 1}}, {{kB, 2}}};
  // A true positive, a false positive, a false negative and a true negative.
  const std::vector<ScoredItem> list = {{kA, 4.5F}, {kB, 4}, {kC, 2}, {kD, 1}};
  EXPECT_THAT(FMeasure(list, members, 3), Optional(0.5));
  EXPECT_EQ(FMeasure(std::span(list).last(1), members, 3), std::nullopt);
}

TEST(Wbf, SolvesTheWeightedRidgeRegression) {
  const TimeSvdModel svd{
      .timeline = {.mean_rating = 3}, .items = MatrixOf(1, {1, -1}), .item_biases = {0, 0}};
  // A has mean 4 and weight 1 / (1 + 1); B has mean 1 and weight 1/2. With penalty 1, both unknowns
  // have the coefficient 2, and the right-hand sides are (1 + 2) / 2 and (1 - 2) / 2.
  const std::vector<TrueRatings> members = {{{kA, 5}, {kB, 1}}, {{kA, 3}}};
  const RatingTerms group = FitWbfGroup(svd, members, 1);
  EXPECT_THAT(group.factors, ElementsAre(testing::FloatEq(0.75F)));
  EXPECT_FLOAT_EQ(group.bias, -0.25F);
}

TEST(Mcs, GivesNoWeightToAMemberWhoLiesBetweenTheOthers) {
  const std::vector<TrueRatings> members = {
      {{kA, 5}, {kB, 1}}, {{kA, 3}, {kB, 3}}, {{kA, 1}, {kB, 5}}};
  Random random(1);
  EXPECT_THAT(McsWeights(members, random), ElementsAre(0.5, 0, 0.5));
}

TEST(DmaTrial, PleasesLikeMindedGroupsMoreThanOpposedOnesUnderEveryRule) {
  const DmaData data = SplitRatings(PlantRatings(60, 200).tables, 1).value();
  const RatingPredictor predictor = TrainPredictor(data, {.variant = SvdVariant::kSvd}).value();
  const auto user = [&](int id) { return *data.train.tables.users.Find(std::to_string(id)); };
  Groups alike;
  Groups opposed;
  for (int first = 0; first < 50; ++first) {
    alike.push_back({user(first), user(first + 2)});
    opposed.push_back({user(first), user(first + 1)});
  }
  using enum DmaRule;
  for (const DmaRule rule : {kAverage, kLeastMisery, kMostPleasure, kActivity, kWbf, kMcs}) {
    const DmaScores pleased = RunDmaTrial(data, predictor, alike, {rule, 3}).value();
    const DmaScores torn = RunDmaTrial(data, predictor, opposed, {rule, 3}).value();
    EXPECT_GT(EstimateOf(pleased.ndcg).mean, EstimateOf(torn.ndcg).mean + 0.05);
    EXPECT_GT(EstimateOf(pleased.f_measure).mean, 0.9);
  }
}

TEST(DmaStudy, FillsEveryTableAndFindsThatTimeTermsHelpWhenMoodsChange) {
  const DmaStudy study = RunDmaStudy(PlantRatings(40, 80).tables, {.groups = 2}).value();
  ASSERT_EQ(study.tables.size(), 8U);
  for (const DmaTable& table : study.tables) {
    EXPECT_EQ(table.gains.size(), table.settings.size());
    for (const DmaTable::Row& row : table.rows) EXPECT_EQ(row.values.size(), table.settings.size());
  }
  EXPECT_LT(study.rating_errors.back().rmse, study.rating_errors.front().rmse);
}

TEST(DmaStudy, RefusesUndatedRatings) {
  Dataset tables = PlantRatings(40, 80).tables;
  for (Interaction& row : tables.interactions) row.time = kNoTime;
  EXPECT_THAT(std::string(RunDmaStudy(tables, {}).status().message()), HasSubstr("timestamps"));
}

}  // namespace
}  // namespace potluck
