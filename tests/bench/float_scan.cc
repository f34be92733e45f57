#include "tests/bench/float_scan.h"

#include <bit>
#include <utility>

#include "core/search/best_items.h"
#include "core/search/kernels.h"

namespace potluck {

FloatScan::FloatScan(const Matrix& factors)
    : item_count_(factors.rows()),
      columns_((item_count_ + kTileSize - 1) / kTileSize * factors.columns()) {
  for (std::size_t item = 0; item < item_count_; ++item) {
    for (std::size_t column = 0; column < factors.columns(); ++column) {
      columns_[item / kTileSize * factors.columns() + column][item % kTileSize] =
          factors.Row(item)[column];
    }
  }
}

std::vector<ScoredItem> FloatScan::TopN(std::span<const float> query, std::size_t limit) const {
  BestItems best(limit);
  const TileValues* column = columns_.data();
  for (std::size_t first = 0; first < item_count_; first += kTileSize) {
    TileValues scores{};
    for (const float weight : query) {
#pragma GCC unroll 64
      for (std::size_t slot = 0; slot < kTileSize; ++slot) scores[slot] += weight * (*column)[slot];
      ++column;
    }
    for (SlotMask slots = SlotsAtLeast(scores, best.floor()); slots != 0; slots &= slots - 1) {
      const auto slot = static_cast<std::size_t>(std::countr_zero(slots));
      if (first + slot < item_count_)
        best.Offer({static_cast<ItemIndex>(first + slot), scores[slot]});
    }
  }
  return std::move(best).Take();
}

}  // namespace potluck
