#include "core/search/item_matrix.h"

#include <utility>

namespace potluck {

ItemMatrix::ItemMatrix(Matrix factors, std::vector<std::size_t> block_widths, Matrix biases) {
  ItemTiles tiles = BuildTiles(factors, block_widths, biases);
  parts_ = std::make_shared<const Parts>(
      Parts{std::move(factors), std::move(block_widths), std::move(biases), std::move(tiles)});
}

}  // namespace potluck
