// Eigen views of matrices and spans. Include it from source files only: Eigen is slow to compile.

#pragma once

#include <Eigen/Core>
#include <span>

#include "core/data/matrix.h"

namespace potluck {

using RowMatrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

inline Eigen::Map<RowMatrix> View(Matrix& matrix) {
  return {matrix.values().data(), static_cast<Eigen::Index>(matrix.rows()),
          static_cast<Eigen::Index>(matrix.columns())};
}

inline Eigen::Map<const RowMatrix> View(const Matrix& matrix) {
  return {matrix.values().data(), static_cast<Eigen::Index>(matrix.rows()),
          static_cast<Eigen::Index>(matrix.columns())};
}

inline Eigen::Map<Eigen::RowVectorXf> MutableView(std::span<float> values) {
  return {values.data(), static_cast<Eigen::Index>(values.size())};
}

inline Eigen::Map<const Eigen::RowVectorXf> View(std::span<const float> values) {
  return {values.data(), static_cast<Eigen::Index>(values.size())};
}

}  // namespace potluck
