// Exact scores for searches without factors, such as popularity. Thousands of items may tie in
// them, and no bound can separate a tie.

#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/search/item_matrix.h"
#include "core/search/item_tiles.h"
#include "core/search/query.h"

namespace potluck {

// Goes through the items in the order of their indexes, one word of an ItemSet at a time. The items
// and the search must outlive it.
class BiasScan {
 public:
  // Requires queries whose factors are all zero.
  BiasScan(const ItemMatrix& items, const Search& search);

  // The Score of each item of `word`, which must be later than that of the last call.
  const TileValues& ScoreWord(std::size_t word);

 private:
  struct Row {
    std::span<const float> biases;
    double weight = 0;
  };

  struct Terms {
    double offset = 0;
    std::vector<Row> rows;
    std::span<const Boost> boosts;  // Those that the scan has not passed.
  };

  void ScoreWord(Terms& terms, std::size_t word, TileValues& scores) const;

  std::size_t item_count_;
  Combine combine_;
  std::vector<Terms> queries_;
  TileValues scores_{};
};

}  // namespace potluck
