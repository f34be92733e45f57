#include "core/search/bias_scan.h"

#include <algorithm>
#include <array>

namespace potluck {

BiasScan::BiasScan(const ItemMatrix& items, const Search& search)
    : item_count_(items.size()), combine_(search.combine) {
  for (const Query& query : search.queries) {
    Terms& terms = queries_.emplace_back(Terms{.offset = query.offset, .boosts = query.boosts});
    for (std::size_t row = 0; row < query.bias_weights.size(); ++row) {
      const float weight = query.bias_weights[row];
      if (weight != 0) terms.rows.push_back({items.biases().Row(row), weight});
    }
  }
}

const TileValues& BiasScan::ScoreWord(std::size_t word) {
  ScoreWord(queries_.front(), word, scores_);
  for (Terms& terms : std::span(queries_).subspan(1)) {
    TileValues own;
    ScoreWord(terms, word, own);
    CombineEach(combine_, own, scores_);
  }
  return scores_;
}

void BiasScan::ScoreWord(Terms& terms, std::size_t word, TileValues& scores) const {
  const std::size_t first = word * kTileSize;
  const std::size_t count = std::min(kTileSize, item_count_ - first);
  alignas(TileValues) std::array<double, kTileSize> sums;
  sums.fill(terms.offset);
  for (const Row& row : terms.rows) {
    for (std::size_t slot = 0; slot < count; ++slot) {
      sums[slot] += row.weight * row.biases[first + slot];
    }
  }
  for (; !terms.boosts.empty(); terms.boosts = terms.boosts.subspan(1)) {
    const std::size_t item = Ordinal(terms.boosts.front().item);
    if (item >= first + count) break;
    if (item >= first) sums[item - first] += terms.boosts.front().amount;
  }
  std::ranges::transform(sums, scores.begin(), [](double sum) { return static_cast<float>(sum); });
}

}  // namespace potluck
