// Every item's numbers, laid out for scanning.

#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "core/data/ids.h"
#include "core/data/matrix.h"
#include "core/search/item_tiles.h"

namespace potluck {

// Immutable, and safe to share between threads. Copies share their numbers.
class ItemMatrix {
 public:
  ItemMatrix() = default;

  // `factors` has a row per item, made of one block of columns per trained model; `block_widths`
  // sums to its width, which may be 0. `biases` has a column per item and a row per scalar, such
  // as log popularity. All values are finite, and no block is wider than 65,536.
  ItemMatrix(Matrix factors, std::vector<std::size_t> block_widths, Matrix biases);

  std::size_t size() const { return parts_->factors.rows(); }
  const Matrix& factors() const { return parts_->factors; }
  std::span<const std::size_t> block_widths() const { return parts_->block_widths; }
  const Matrix& biases() const { return parts_->biases; }
  const ItemTiles& tiles() const { return parts_->tiles; }

  // Up to 256 evenly spaced items, a column for each: its factors, then its biases.
  const Matrix& sample() const { return parts_->sample; }

 private:
  struct Parts {
    Matrix factors;
    std::vector<std::size_t> block_widths;
    Matrix biases;
    ItemTiles tiles;  // This and the sample are derived from the rest.
    Matrix sample;
  };

  std::shared_ptr<const Parts> parts_ = std::make_shared<const Parts>();
};

}  // namespace potluck
