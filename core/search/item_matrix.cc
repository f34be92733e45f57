#include "core/search/item_matrix.h"

#include <utility>

namespace potluck {

ItemMatrix::ItemMatrix(Matrix factors, std::vector<std::size_t> block_widths, Matrix biases)
    : factors_(std::move(factors)),
      block_widths_(std::move(block_widths)),
      biases_(std::move(biases)),
      tiles_(BuildTiles(factors_, block_widths_, biases_)) {}

}  // namespace potluck
