// What CAGR learns, and the gradients of a batch's loss with respect to it.

#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "core/data/ids.h"
#include "core/data/matrix.h"
#include "core/search/vector_math.h"

namespace potluck {

struct CagrParameters {
  Matrix users;  // The embeddings, before the convolution.
  Matrix items;  // Each row is an embedding and then a bias.
  std::vector<float> convolution;
  std::vector<float> pooling;
};

template <typename Float>
std::span<Float> EmbeddingIn(std::span<Float> item_row) {
  return item_row.first(item_row.size() - 1);
}

// The gradients of a few rows of a large table. Those of a repeated row add up.
struct RowGradients {
  RowGradients() = default;

  template <typename Indexes>
  RowGradients(const Indexes& indexes, Matrix gradients) : values(std::move(gradients)) {
    rows.reserve(values.rows());
    for (const auto index : indexes) rows.push_back(Ordinal(index));
  }

  std::vector<std::size_t> rows;
  Matrix values;
};

struct CagrGradients {
  std::vector<RowGradients> users;
  std::vector<RowGradients> items;
  std::vector<float> convolution;
  std::vector<float> pooling;
};

// A batch's rows are scattered over tables far larger than the cache, so each is asked for this
// many rows before it is needed.
inline constexpr std::size_t kRowsAhead = 6;

// The rows of `table` at `positions`, which are numbers or indexes.
template <typename Positions>
Matrix GatherRows(const Matrix& table, const Positions& positions) {
  const auto source = [&](std::size_t row) {
    return table.Row(static_cast<std::size_t>(positions[row]));
  };
  Matrix rows(positions.size(), table.columns());
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    if (row + kRowsAhead < rows.rows()) Prefetch(source(row + kRowsAhead));
    std::ranges::copy(source(row), rows.Row(row).begin());
  }
  return rows;
}

}  // namespace potluck
