#include "core/engine/member_queries.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include "core/model/query_builder.h"

namespace potluck {
namespace {

constexpr std::size_t kSampleItems = 256;
constexpr double kLeastDeviation = 1e-6;

// Boosts are left out: they fall on so few items that a sample would meet them only by luck.
Standardisation Measure(const ItemMatrix& items, const Query& query) {
  const Query dense{
      .factors = query.factors, .bias_weights = query.bias_weights, .offset = query.offset};
  const std::size_t taken = std::min(items.size(), kSampleItems);
  double sum = 0;
  double squares = 0;
  for (std::size_t index = 0; index < taken; ++index) {
    const double score = Score(items, dense, static_cast<ItemIndex>(index * items.size() / taken));
    sum += score;
    squares += score * score;
  }
  const double mean = sum / static_cast<double>(taken);
  const double variance = squares / static_cast<double>(taken) - mean * mean;
  if (!(variance > kLeastDeviation * kLeastDeviation)) return {};
  const double scale = 1 / std::sqrt(variance);
  return {.scale = static_cast<float>(scale), .shift = static_cast<float>(-mean * scale)};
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
    Query query = QueryBuilder(model, plan.group, plan.weights)
                      .AddMember(index)
                      .Add(shared)
                      .Build(plan.allowed);
    const Standardisation standardisation =
        standardise ? Measure(model.items, query) : Standardisation{};
    Apply(standardisation, query);
    members.queries.push_back(std::move(query));
    members.standardisations.push_back(standardisation);
  }
  return members;
}

}  // namespace potluck
