// A plain dense matrix, so that headers need not include Eigen (see eigen_view.h).

#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/data/huge_pages.h"

namespace potluck {

// Floats stored row after row, without padding.
class Matrix {
 public:
  Matrix() = default;

  // Starts as zeros.
  Matrix(std::size_t rows, std::size_t columns)
      : rows_(rows), columns_(columns), values_(OnHugePages<float>(rows * columns)) {}

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }

  std::span<float> Row(std::size_t row) { return values().subspan(row * columns_, columns_); }
  std::span<const float> Row(std::size_t row) const {
    return values().subspan(row * columns_, columns_);
  }

  std::span<float> values() { return values_; }
  std::span<const float> values() const { return values_; }

  bool operator==(const Matrix&) const = default;

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::vector<float> values_;
};

}  // namespace potluck
