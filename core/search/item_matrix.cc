#include "core/search/item_matrix.h"

#include <algorithm>
#include <utility>

namespace potluck {
namespace {

Matrix SampleOf(const Matrix& factors, const Matrix& biases) {
  constexpr std::size_t kMostItems = 256;
  Matrix sample(factors.columns() + biases.rows(), std::min(factors.rows(), kMostItems));
  for (std::size_t taken = 0; taken < sample.columns(); ++taken) {
    const std::size_t item = taken * factors.rows() / sample.columns();
    std::size_t row = 0;
    for (const float factor : factors.Row(item)) sample.Row(row++)[taken] = factor;
    for (std::size_t bias = 0; bias < biases.rows(); ++bias) {
      sample.Row(row++)[taken] = biases.Row(bias)[item];
    }
  }
  return sample;
}

}  // namespace

ItemMatrix::ItemMatrix(Matrix factors, std::vector<std::size_t> block_widths, Matrix biases) {
  ItemTiles tiles = BuildTiles(factors, block_widths, biases);
  Matrix sample = SampleOf(factors, biases);
  parts_ =
      std::make_shared<const Parts>(Parts{std::move(factors), std::move(block_widths),
                                          std::move(biases), std::move(tiles), std::move(sample)});
}

}  // namespace potluck
