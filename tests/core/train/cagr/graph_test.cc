#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <vector>

#include "core/train/cagr/batch_sampler.h"
#include "core/train/cagr/centrality.h"
#include "core/train/cagr/negatives.h"
#include "core/train/cagr/receptive_fields.h"
#include "tests/core/train/cagr/planted_clubs.h"

namespace potluck {
namespace {

using ::testing::AnyOf;
using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Pointwise;

// A kite with a tail, a couple apart from it, and user 10 alone.
Dataset Kite() {
  Dataset data;
  for (int user = 0; user < 11; ++user) data.users.Intern(absl::StrCat(100 + user));
  const std::vector<std::pair<int, int>> links = {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 4}, {2, 4},
                                                  {3, 4}, {3, 5}, {4, 5}, {5, 6}, {6, 7}, {8, 9}};
  for (const auto& [one, other] : links) {
    data.friendships.push_back({static_cast<UserIndex>(one), static_cast<UserIndex>(other)});
  }
  return data;
}

auto AreNear(const std::vector<double>& expected, double tolerance = 1e-5) {
  return Pointwise(DoubleNear(tolerance), expected);
}

// From NetworkX 3.6: pagerank, eigenvector_centrality, harmonic_centrality, and
// betweenness_centrality without normalising.
TEST(MeasureCentralities, AgreesWithNetworkX) {
  const auto [page_rank, eigenvector, closeness, betweenness] =
      MeasureCentralities(MakeSocialGraph(11, Kite().friendships), 1);
  EXPECT_THAT(page_rank, AreNear({0.099908, 0.099048, 0.099048, 0.102363, 0.131287, 0.110749,
                                  0.091928, 0.053848, 0.098522, 0.098522, 0.014778}));
  EXPECT_THAT(eigenvector, AreNear({0.389497, 0.415519, 0.415519, 0.383867, 0.491059, 0.316791,
                                    0.113197, 0.036291, 0, 0, 0}));
  EXPECT_THAT(closeness,
              AreNear({4.583333, 4.583333, 4.583333, 4.833333, 5.333333, 5, 4, 2.916667, 1, 1, 0}));
  EXPECT_THAT(betweenness, AreNear({1, 0.333333, 0.333333, 3.333333, 7, 10, 6, 0, 0, 0, 0}));
}

TEST(MeasureCentralities, EstimatesFromFewSourcesWithoutBias) {
  constexpr int kSeeds = 1000;
  const SocialGraph graph = MakeSocialGraph(11, Kite().friendships);
  double closeness = 0;
  double betweenness = 0;
  for (int seed = 0; seed < kSeeds; ++seed) {
    const Centralities estimate = MeasureCentralities(graph, seed, /*sources=*/4);
    closeness += estimate[Ordinal(Centrality::kCloseness)][5] / kSeeds;
    betweenness += estimate[Ordinal(Centrality::kBetweenness)][5] / kSeeds;
  }
  EXPECT_NEAR(closeness, 5, 0.2);
  EXPECT_NEAR(betweenness, 10, 0.4);
}

std::vector<UserIndex> FieldOf(const CagrOptions& options, int user, std::size_t view) {
  Random random(1);
  std::vector<UserIndex> field;
  ReceptiveFields(Kite(), options).Choose(static_cast<UserIndex>(user), view, random, field);
  return field;
}

TEST(ReceptiveFields, HoldTheMostCentralFriendsOfEachView) {
  EXPECT_THAT(FieldOf({.neighbours = 1}, 3, Ordinal(Centrality::kPageRank)),
              ElementsAre(UserIndex{4}));
  EXPECT_THAT(FieldOf({.neighbours = 1}, 3, Ordinal(Centrality::kBetweenness)),
              ElementsAre(UserIndex{5}));
  EXPECT_THAT(FieldOf({.neighbours = 2}, 3, Ordinal(Centrality::kEigenvector)),
              ElementsAre(UserIndex{0}, UserIndex{4}));
  EXPECT_THAT(FieldOf({}, 10, 0), IsEmpty());
}

TEST(ReceptiveFields, HoldAnyFriendsUnderGraphSage) {
  const auto field = FieldOf({.convolution = CagrConvolution::kGraphSage, .neighbours = 2}, 3, 0);
  EXPECT_EQ(field.size(), 2);
  EXPECT_THAT(field, Each(AnyOf(UserIndex{0}, UserIndex{4}, UserIndex{5})));
}

// Three users' visits to five items.
ChoiceGraph SmallChoices() {
  ChoiceGraph graph;
  graph.Add(std::vector<Like>{{ItemIndex{0}, 9}, {ItemIndex{1}, 1}}, 1);
  graph.Add(std::vector<Like>{{ItemIndex{1}, 3}, {ItemIndex{2}, 1}}, 1);
  graph.Add(std::vector<Like>{{ItemIndex{3}, 50}}, 1);
  return graph;
}

template <typename Draw>
void ExpectThreeQuarterPowers(std::vector<double> degrees, const Draw& draw) {
  constexpr int kDraws = 100'000;
  for (double& degree : degrees) degree = std::pow(degree, 0.75);
  const double total = std::reduce(degrees.begin(), degrees.end());
  for (double& degree : degrees) degree /= total;
  std::vector<double> shares(degrees.size());
  Random random(1);
  for (int i = 0; i < kDraws; ++i) shares[draw(random)] += 1.0 / kDraws;
  EXPECT_THAT(shares, AreNear(degrees, 0.005));
}

TEST(DegreeNoise, DrawsByDegreeAndLeavesNoItemOut) {
  const DegreeNoise noise(SmallChoices(), 5);
  ExpectThreeQuarterPowers({9, 4, 1, 50, 1},
                           [&](Random& random) { return noise.Items().Draw(random); });
}

TEST(GroupAwareNoise, DrawsByTheMembersOwnDegreesPlusGamma) {
  const ChoiceGraph users = SmallChoices();
  const std::vector members = {UserIndex{0}, UserIndex{1}};
  for (const double gamma : {0.1, 1.0, 5.0}) {
    const GroupAwareNoise noise(users, members, 5, gamma);
    ExpectThreeQuarterPowers({9 + gamma, 4 + gamma, 1 + gamma, gamma, gamma},
                             [&](Random& random) { return Ordinal(noise.Draw(random)); });
  }
}

TEST(GroupAwareNoise, StaysExactWhenEdgesAreLight) {
  ChoiceGraph users;
  users.Add(std::vector<Like>{{ItemIndex{0}, 0.01F}, {ItemIndex{1}, 0.2F}}, 1);
  const std::vector members = {UserIndex{0}};
  const GroupAwareNoise noise(users, members, 3, /*gamma=*/0.001);
  ExpectThreeQuarterPowers({0.011, 0.201, 0.001},
                           [&](Random& random) { return Ordinal(noise.Draw(random)); });
}

TEST(BatchSampler, DrawsGroupsAtTheGivenShareAndOnlyRealEdges) {
  const TrainingSet data = MakeTrainingSet(PlantClubs(/*outings=*/20));
  const CagrOptions options = {.batch_size = 4000};
  const ReceptiveFields fields(data.tables, options);
  Random random(1);
  const CagrBatch batch = BatchSampler(data, fields, options).Draw(0.25, random);
  const Choosers& choosers = batch.choosers;
  EXPECT_NEAR(choosers.groups.size(), 1000, 100);
  for (std::size_t i = 0; i < choosers.individuals.size(); ++i) {
    for (const DrawnItem& positive : batch.positives[choosers.groups.size() + i]) {
      ASSERT_TRUE(Likes(data, choosers.users[choosers.individuals[i]], positive.item));
    }
  }
}

TEST(UserChoices, CountRecentVisitsMore) {
  Dataset tables;
  const UserIndex user = tables.users.Intern("u");
  tables.interactions = {{user, tables.catalogue.Intern("a"), 0},
                         {user, tables.catalogue.Intern("b"), 60 * kSecondsPerDay},
                         {.user = user, .item = tables.catalogue.Intern("c"), .count = 2}};
  const ChoiceGraph graph =
      UserChoices(MakeTrainingSet(tables), {.visit_power = 1, .recency_boost = 4});
  EXPECT_DOUBLE_EQ(graph.WeightOf(0, ItemIndex{0}), 3);
  EXPECT_DOUBLE_EQ(graph.WeightOf(0, ItemIndex{1}), 5);
  EXPECT_DOUBLE_EQ(graph.WeightOf(0, ItemIndex{2}), 2);
}

TEST(GroupChoices, LeaveOutAnItemThatAMemberDislikes) {
  Dataset tables = PlantClubs(/*outings=*/1);
  EXPECT_EQ(GroupChoices(MakeTrainingSet(tables), {}).edge_count(), 1);
  tables.interactions.push_back(
      {.user = tables.groups[0].back(), .item = tables.outings[0].item, .rating = 1});
  EXPECT_EQ(GroupChoices(MakeTrainingSet(Canonical(tables), 3), {}).edge_count(), 0);
}

}  // namespace
}  // namespace potluck
