// Every item's numbers, laid out for scanning.

#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/data/ids.h"
#include "core/data/matrix.h"
#include "core/search/item_tiles.h"

namespace potluck {

// Immutable, and safe to share between threads.
class ItemMatrix {
 public:
  ItemMatrix() = default;

  // `factors` has a row per item, made of one block of columns per trained model; `block_widths`
  // sums to its width, which may be 0. `biases` has a column per item and a row per scalar, such
  // as log popularity. All values are finite, and no block is wider than 65,536.
  ItemMatrix(Matrix factors, std::vector<std::size_t> block_widths, Matrix biases);

  std::size_t size() const { return factors_.rows(); }
  const Matrix& factors() const { return factors_; }
  std::span<const std::size_t> block_widths() const { return block_widths_; }
  const Matrix& biases() const { return biases_; }
  const ItemTiles& tiles() const { return tiles_; }

 private:
  Matrix factors_;
  std::vector<std::size_t> block_widths_;
  Matrix biases_;
  ItemTiles tiles_;  // Derived from the rest.
};

}  // namespace potluck
