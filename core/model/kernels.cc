#include "core/model/kernels.h"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/model/kernels.cc"
#include "hwy/foreach_target.h"  // Must come before the other Highway headers.
//
#include "hwy/contrib/math/math-inl.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace potluck::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Adds a tile of the product that is small enough to stay in registers. Nothing is repacked: the
// right matrix already fits the fastest caches.
template <std::size_t kRows, std::size_t kVectors, typename Tag>
void AddTile(Tag tag, const MatrixRef& left, const MatrixRef& right, std::size_t row,
             std::size_t column, float* sum) {
  const std::size_t lanes = hn::Lanes(tag);
  const auto cell = [&, columns = right.columns](std::size_t i) {
    return sum + (row + i / kVectors) * columns + column + i % kVectors * lanes;
  };
  hn::Vec<Tag> tile[kRows * kVectors];
#pragma GCC unroll 32
  for (std::size_t i = 0; i < kRows * kVectors; ++i) tile[i] = hn::LoadU(tag, cell(i));
  const float* factors = left.values + row * left.row_step;
  const float* terms = right.values + column;
  for (std::size_t k = 0; k < left.columns; ++k) {
#pragma GCC unroll 32
    for (std::size_t i = 0; i < kRows * kVectors; ++i) {
      const float factor = factors[i / kVectors * left.row_step + k * left.column_step];
      const auto term = hn::LoadU(tag, terms + k * right.row_step + i % kVectors * lanes);
      tile[i] = hn::MulAdd(hn::Set(tag, factor), term, tile[i]);
    }
  }
#pragma GCC unroll 32
  for (std::size_t i = 0; i < kRows * kVectors; ++i) hn::StoreU(tile[i], tag, cell(i));
}

// Adds the tile of all the rows from `row` on, of which there are at most `kRows`.
template <std::size_t kRows, std::size_t kVectors, typename Tag>
void AddLastTile(Tag tag, const MatrixRef& left, const MatrixRef& right, std::size_t row,
                 std::size_t column, float* sum) {
  if (row + kRows == left.rows) {
    AddTile<kRows, kVectors>(tag, left, right, row, column, sum);
  } else if constexpr (kRows > 1) {
    AddLastTile<kRows - 1, kVectors>(tag, left, right, row, column, sum);
  }
}

// Covers as many columns from `column` on as whole tiles can, and returns the first one left.
template <std::size_t kVectors, typename Tag>
std::size_t AddColumns(Tag tag, const MatrixRef& left, const MatrixRef& right, std::size_t column,
                       float* sum) {
  constexpr std::size_t kRows = 6;
  const std::size_t width = kVectors * hn::Lanes(tag);
  for (; column + width <= right.columns; column += width) {
    std::size_t row = 0;
    for (; row + kRows <= left.rows; row += kRows) {
      AddTile<kRows, kVectors>(tag, left, right, row, column, sum);
    }
    AddLastTile<kRows - 1, kVectors>(tag, left, right, row, column, sum);
  }
  return column;
}

// Requires `right` to be stored row after row.
void AddProductKernel(const MatrixRef& left, const MatrixRef& right, float* sum) {
  const hn::ScalableTag<float> widest;
  std::size_t column = 0;
  // Only AVX-512 has registers for tiles four vectors wide.
  if (hn::Lanes(widest) >= 16) column = AddColumns<4>(widest, left, right, column, sum);
  column = AddColumns<2>(widest, left, right, column, sum);
  column = AddColumns<1>(hn::CappedTag<float, 4>(), left, right, column, sum);
  AddColumns<1>(hn::CappedTag<float, 1>(), left, right, column, sum);
}

template <typename Function>
void Transform(std::span<float> values, const Function& function) {
  const hn::ScalableTag<float> tag;
  const std::size_t lanes = hn::Lanes(tag);
  const std::size_t whole = values.size() / lanes * lanes;
  for (std::size_t i = 0; i < whole; i += lanes) {
    hn::StoreU(function(tag, hn::LoadU(tag, &values[i])), tag, &values[i]);
  }
  if (whole == values.size()) return;
  std::array<float, hn::MaxLanes(tag)> rest{};
  std::ranges::copy(values.subspan(whole), rest.begin());
  hn::StoreU(function(tag, hn::LoadU(tag, rest.data())), tag, rest.data());
  std::copy_n(rest.begin(), values.size() - whole, &values[whole]);
}

void ExpKernel(std::span<float> values, float shift) {
  Transform(values, [shift](auto tag, auto x) HWY_ATTR {
    return hn::Exp(tag, hn::Max(hn::Sub(x, hn::Set(tag, shift)), hn::Set(tag, -46.0F)));
  });
}

void TanhKernel(std::span<float> values) {
  Transform(values, [](auto tag, auto x) HWY_ATTR { return hn::Tanh(tag, x); });
}

float LargestKernel(std::span<const float> values) {
  const hn::ScalableTag<float> tag;
  auto largest = hn::Set(tag, values[0]);
  std::size_t i = 0;
  for (; i + hn::Lanes(tag) <= values.size(); i += hn::Lanes(tag)) {
    largest = hn::Max(largest, hn::LoadU(tag, &values[i]));
  }
  float result = hn::GetLane(hn::MaxOfLanes(tag, largest));
  for (; i < values.size(); ++i) result = std::max(result, values[i]);
  return result;
}

}  // namespace
}  // namespace potluck::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace potluck {

HWY_EXPORT(AddProductKernel);
HWY_EXPORT(ExpKernel);
HWY_EXPORT(TanhKernel);
HWY_EXPORT(LargestKernel);

MatrixRef Transposed(MatrixRef matrix) {
  std::swap(matrix.rows, matrix.columns);
  std::swap(matrix.row_step, matrix.column_step);
  return matrix;
}

void AddProduct(MatrixRef left, MatrixRef right, std::span<float> sum) {
  if (left.columns == 0) return;
  Matrix copy;
  if (right.column_step != 1) {
    copy = Matrix(right.rows, right.columns);
    for (std::size_t row = 0; row < right.rows; ++row) {
      for (std::size_t column = 0; column < right.columns; ++column) {
        copy.Row(row)[column] = right.values[row * right.row_step + column * right.column_step];
      }
    }
    right = copy;
  }
  HWY_DYNAMIC_DISPATCH(AddProductKernel)(left, right, sum.data());
}

Matrix Product(MatrixRef left, MatrixRef right) {
  Matrix product(left.rows, right.columns);
  AddProduct(left, right, product.values());
  return product;
}

void ExpInPlace(std::span<float> values, float shift) {
  HWY_DYNAMIC_DISPATCH(ExpKernel)(values, shift);
}

void TanhInPlace(std::span<float> values) { HWY_DYNAMIC_DISPATCH(TanhKernel)(values); }

float Largest(std::span<const float> values) { return HWY_DYNAMIC_DISPATCH(LargestKernel)(values); }

float Sum(std::span<const float> values) {
  std::array<float, 8> sums{};
  float total = 0;
  std::size_t i = 0;
  for (; i + sums.size() <= values.size(); i += sums.size()) {
    for (std::size_t lane = 0; lane < sums.size(); ++lane) sums[lane] += values[i + lane];
  }
  for (const float sum : sums) total += sum;
  for (; i < values.size(); ++i) total += values[i];
  return total;
}

void SoftmaxInPlace(std::span<float> values) {
  ExpInPlace(values, Largest(values));
  const float scale = 1 / Sum(values);
  for (float& value : values) value *= scale;
}

void SoftmaxWithinGroups(std::span<const std::size_t> starts, std::span<float> values) {
  for (std::size_t group = 0; group + 1 < starts.size(); ++group) {
    SoftmaxInPlace(values.subspan(starts[group], starts[group + 1] - starts[group]));
  }
}

}  // namespace potluck
#endif
