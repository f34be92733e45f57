#include "core/search/query.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

namespace potluck {
namespace {

// A product of two floats is exact as a double, so the sum does not depend on whether the compiler
// fuses its operations. Independent lanes let it vectorise without reordering them.
double Dot(std::span<const float> left, std::span<const float> right) {
  constexpr std::size_t kLanes = 8;
  std::array<double, kLanes> lanes{};
  std::size_t at = 0;
  for (; at + kLanes <= left.size(); at += kLanes) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      lanes[lane] += double{left[at + lane]} * right[at + lane];
    }
  }
  double sum = 0;
  for (; at < left.size(); ++at) sum += double{left[at]} * right[at];
  for (const double lane : lanes) sum += lane;
  return sum;
}

}  // namespace

float Score(const ItemMatrix& items, const Query& query, ItemIndex item) {
  double score = query.offset + Dot(query.factors, items.factors().Row(Ordinal(item)));
  for (std::size_t row = 0; row < query.bias_weights.size(); ++row) {
    const double weight = query.bias_weights[row];
    if (weight != 0) score += weight * items.biases().Row(row)[Ordinal(item)];
  }
  const auto boost = std::ranges::lower_bound(query.boosts, item, {}, &Boost::item);
  if (boost != query.boosts.end() && boost->item == item) score += boost->amount;
  return static_cast<float>(score);
}

float Score(const ItemMatrix& items, const Search& search, ItemIndex item) {
  float combined = Score(items, search.queries.front(), item);
  for (const Query& query : std::span(search.queries).subspan(1)) {
    const float score = Score(items, query, item);
    combined =
        search.combine == Combine::kMin ? std::min(combined, score) : std::max(combined, score);
  }
  return combined;
}

}  // namespace potluck
