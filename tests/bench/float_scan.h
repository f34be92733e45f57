// The yardstick for TopN: as fast a scan of the floats as the processor allows.

#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/data/matrix.h"
#include "core/search/item_tiles.h"
#include "core/search/top_n.h"

namespace potluck {

// Lays the items across the lanes, aligned, so that a scan is one stream of multiply-adds.
class FloatScan {
 public:
  explicit FloatScan(const Matrix& factors);

  std::vector<ScoredItem> TopN(std::span<const float> query, std::size_t limit) const;

 private:
  std::size_t item_count_;
  std::vector<TileValues> columns_;  // By tile, then column.
};

}  // namespace potluck
