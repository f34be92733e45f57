#include "core/engine/member_queries.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <ranges>
#include <utility>

#include "core/model/kernels.h"
#include "core/model/query_builder.h"

namespace potluck {
namespace {

constexpr double kLeastDeviation = 1e-6;

// A row for each query. Offsets and boosts are left out: boosts fall on so few items that a sample
// would meet them only by luck.
Matrix SampleScores(const ItemMatrix& items, std::span<const Query> queries) {
  Matrix weights(queries.size(), items.sample().rows());
  for (const auto [row, query] : std::views::enumerate(queries)) {
    const auto rest = std::ranges::copy(query.factors, weights.Row(row).begin()).out;
    std::ranges::copy(query.bias_weights, rest);
  }
  return Product(weights, items.sample());
}

Standardisation Measure(std::span<const float> scores, float offset) {
  double sum = 0;
  double squares = 0;
  for (const double score : scores) {
    sum += score;
    squares += score * score;
  }
  const std::size_t taken = scores.size();
  const double mean = sum / static_cast<double>(taken);
  const double variance = squares / static_cast<double>(taken) - mean * mean;
  if (!(variance > kLeastDeviation * kLeastDeviation)) return {};
  const double scale = 1 / std::sqrt(variance);
  return {.scale = static_cast<float>(scale),
          .shift = static_cast<float>(-(mean + offset) * scale)};
}

void Apply(Standardisation standardisation, Query& query) {
  for (float& factor : query.factors) factor *= standardisation.scale;
  for (float& weight : query.bias_weights) weight *= standardisation.scale;
  for (Boost& boost : query.boosts) boost.amount *= standardisation.scale;
  query.offset = query.offset * standardisation.scale + standardisation.shift;
}

}  // namespace

MemberQueries BuildMemberQueries(const Model& model, const Plan& plan) {
  const bool standardise = !IsWeightedMean(plan.aggregation) && plan.scorer != v1::SCORER_TIME_SVD;
  const Query shared =
      QueryBuilder(model, plan.group, plan.weights).AddShared().Build(plan.allowed);
  MemberQueries members;
  for (std::size_t index = 0; index < plan.group.members.size(); ++index) {
    members.queries.push_back(QueryBuilder(model, plan.group, plan.weights)
                                  .AddMember(index)
                                  .Add(shared)
                                  .Build(plan.allowed));
  }
  members.standardisations.resize(members.queries.size());
  if (!standardise) return members;
  const Matrix scores = SampleScores(model.items, members.queries);
  for (const auto [index, query] : std::views::enumerate(members.queries)) {
    members.standardisations[index] = Measure(scores.Row(index), query.offset);
    Apply(members.standardisations[index], query);
  }
  return members;
}

}  // namespace potluck
