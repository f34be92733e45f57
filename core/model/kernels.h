// The arithmetic of the neural networks, sized for their small matrices.
//
// Every sum is taken in one fixed order, whatever the alignment of the data or the width of the
// CPU's vectors. That is what makes training repeatable to the bit.

#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "core/data/matrix.h"

namespace potluck {

// A matrix that someone else owns, or its transpose.
struct MatrixRef {
  MatrixRef(std::span<const float> row_major, std::size_t row_count, std::size_t column_count)
      : values(row_major.data()), rows(row_count), columns(column_count), row_step(column_count) {}

  // NOLINTNEXTLINE(google-explicit-constructor): converts as a vector does to a span.
  MatrixRef(const Matrix& matrix) : MatrixRef(matrix.values(), matrix.rows(), matrix.columns()) {}

  const float* values;
  std::size_t rows;
  std::size_t columns;
  std::size_t row_step;
  std::size_t column_step = 1;
};

MatrixRef Transposed(MatrixRef matrix);

// Adds left × right to `sum`, which is stored row after row.
void AddProduct(MatrixRef left, MatrixRef right, std::span<float> sum);

Matrix Product(MatrixRef left, MatrixRef right);

// Replaces each value with exp(value − shift), but no less than 1e-20: smaller numbers would turn
// denormal in later products, and those are slow. Requires shift ≥ value.
void ExpInPlace(std::span<float> values, float shift);

void TanhInPlace(std::span<float> values);

// Requires at least one value.
float Largest(std::span<const float> values);

float Sum(std::span<const float> values);

// Turns logits into probabilities. Requires at least one.
void SoftmaxInPlace(std::span<float> values);

// The same for each stretch of `values` from one of `starts` up to the next.
void SoftmaxWithinGroups(std::span<const std::size_t> starts, std::span<float> values);

inline float InnerProduct(std::span<const float> left, std::span<const float> right) {
  // Separate running sums let the compiler vectorise without reordering anything.
  std::array<float, 8> sums{};
  std::size_t i = 0;
  for (; i + sums.size() <= left.size(); i += sums.size()) {
    for (std::size_t lane = 0; lane < sums.size(); ++lane) {
      sums[lane] += left[i + lane] * right[i + lane];
    }
  }
  float rest = 0;
  for (; i < left.size(); ++i) rest += left[i] * right[i];
  return ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7])) +
         rest;
}

// Adds scale × values to `sum`. The two must not overlap.
inline void Accumulate(float scale, std::span<const float> values, std::span<float> sum) {
  const float* __restrict from = values.data();
  float* __restrict to = sum.data();
  for (std::size_t i = 0; i < values.size(); ++i) to[i] += scale * from[i];
}

}  // namespace potluck
