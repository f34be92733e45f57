#include "core/search/query.h"

#include <algorithm>
#include <cstddef>
#include <span>

#include "core/search/vector_math.h"

namespace potluck {

void CombineEach(Combine combine, std::span<const float> scores, std::span<float> combined) {
  const auto apply = [&](const auto& pick) {
    std::ranges::transform(scores, combined, combined.begin(), pick);
  };
  if (combine == Combine::kMin) {
    apply([](float left, float right) { return std::min(left, right); });
  } else {
    apply([](float left, float right) { return std::max(left, right); });
  }
}

// BiasScan adds the same terms in the same order.
float Score(const ItemMatrix& items, const Query& query, ItemIndex item) {
  double score = query.offset;
  const std::span<const float> factors = items.factors().Row(Ordinal(item));
  for (const BlockTiles& block : items.tiles().blocks) {
    const std::span<const float> wanted = block.Of(query.factors);
    if (!IsZero(wanted)) score += Dot(wanted, block.Of(factors));
  }
  for (std::size_t row = 0; row < query.bias_weights.size(); ++row) {
    const double weight = query.bias_weights[row];
    if (weight != 0) score += weight * items.biases().Row(row)[Ordinal(item)];
  }
  const auto boost = std::ranges::lower_bound(query.boosts, item, {}, &Boost::item);
  if (boost != query.boosts.end() && boost->item == item) score += boost->amount;
  return static_cast<float>(score);
}

float Score(const ItemMatrix& items, const Search& search, ItemIndex item) {
  float score = Score(items, search.queries.front(), item);
  for (const Query& query : std::span(search.queries).subspan(1)) {
    const float own = Score(items, query, item);
    CombineEach(search.combine, {&own, 1}, {&score, 1});
  }
  return score;
}

}  // namespace potluck
