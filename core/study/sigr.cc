#include "core/study/sigr.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "core/model/kernels.h"
#include "core/train/cagr/backward.h"
#include "core/train/cagr/centrality.h"
#include "core/train/cagr/parameters.h"

namespace potluck {
namespace {

constexpr std::size_t kHiddenUnits = 16;

// Each centrality as a rank from −1 to 1, since the raw scores span many orders of magnitude.
Matrix RankedCentralities(const Dataset& tables, std::uint64_t seed) {
  const std::size_t users = tables.users.size();
  const Centralities centralities =
      MeasureCentralities(MakeSocialGraph(users, tables.friendships), seed);
  Matrix features(users, kCentralityCount);
  for (std::size_t view = 0; view < kCentralityCount; ++view) {
    std::vector<double> sorted = centralities[view];
    std::ranges::sort(sorted);
    for (std::size_t user = 0; user < users; ++user) {
      const auto equals = std::ranges::equal_range(sorted, centralities[view][user]);
      const auto lead = (equals.begin() - sorted.begin()) - (sorted.end() - equals.end());
      features.Row(user)[view] = static_cast<float>(lead) / static_cast<float>(users);
    }
  }
  return features;
}

}  // namespace

InfluencePooling::InfluencePooling(const Dataset& tables, std::uint64_t seed)
    : features_(RankedCentralities(tables, seed)),
      hidden_(layout_.WeightsAndBias(kCentralityCount, kHiddenUnits)),
      influence_(layout_.Weights(kHiddenUnits, 1)) {}

std::vector<float> InfluencePooling::InitialParameters(Random& random) const {
  std::vector<float> parameters(layout_.size());
  InitialiseWeights(hidden_, random, parameters);
  return parameters;
}

GroupPooling::Pass InfluencePooling::Forward(std::span<const float> parameters,
                                             const GroupMembers& members) const {
  Matrix features = GatherRows(features_, members.users);
  Matrix activations = hidden_.Apply(parameters, features);
  TanhInPlace(activations.values());
  const Matrix influences = influence_.Apply(parameters, activations);

  Pass pass{.weights = {influences.values().begin(), influences.values().end()},
            .in_group = members.vectors};
  SoftmaxWithinGroups(members.starts, pass.weights);
  pass.backward = [this, parameters, features = std::move(features),
                   activations = std::move(activations)](std::span<const float> logit_gradients,
                                                         const Matrix& in_group_gradients,
                                                         std::span<float> gradients) {
    Matrix hidden_gradients = LinearBackward(influence_, parameters, activations,
                                             {logit_gradients, activations.rows(), 1}, gradients);
    TanhBackward(activations.values(), hidden_gradients.values());
    LinearBackward(hidden_, parameters, features, hidden_gradients, gradients);
    return in_group_gradients;
  };
  return pass;
}

}  // namespace potluck
