#include "core/study/nmf.h"

#include <algorithm>
#include <span>
#include <vector>

#include "core/data/parallel.h"
#include "core/data/random.h"
#include "core/model/kernels.h"
#include "core/search/vector_math.h"

namespace potluck {
namespace {

// Factors decay toward zero geometrically, and arithmetic on subnormal numbers is slow.
constexpr float kLeastFactor = 1e-9F;

constexpr std::size_t kFetchedAhead = 16;

SparseMatrix Transpose(const SparseMatrix& matrix) {
  SparseMatrix transposed{.columns = matrix.rows.size()};
  transposed.rows.resize(matrix.columns);
  for (std::uint32_t row = 0; row < matrix.rows.size(); ++row) {
    for (const SparseEntry& entry : matrix.rows[row]) {
      transposed.rows[entry.column].push_back({row, entry.value});
    }
  }
  return transposed;
}

Matrix RandomFactors(const SparseMatrix& matrix, std::size_t width, Random& random) {
  Matrix factors(matrix.rows.size(), width);
  for (std::size_t row = 0; row < factors.rows(); ++row) {
    if (matrix.rows[row].empty()) continue;
    for (float& factor : factors.Row(row)) factor = static_cast<float>(1 - random.Uniform());
  }
  return factors;
}

// Lee and Seung's rule: multiplies each factor by the ratio of the falling and the rising part of
// its gradient, which keeps it positive and never raises the loss.
void UpdateRows(const SparseMatrix& matrix, const Matrix& columns, const NmfOptions& options,
                Matrix& rows) {
  const std::size_t width = options.factors;
  const Matrix gram = options.missing_is_zero ? Product(Transposed(columns), columns) : Matrix();
  ParallelFor(rows.rows(), [&](std::size_t row) {
    const std::span<const SparseEntry> entries = matrix.rows[row];
    if (entries.empty()) return;
    const std::span<float> own = rows.Row(row);
    std::vector<float> wanted(width);
    std::vector<float> predicted(width);
    for (const SparseEntry& entry : entries.first(std::min(entries.size(), kFetchedAhead))) {
      Prefetch(columns.Row(entry.column));
    }
    for (std::size_t ahead = kFetchedAhead; const SparseEntry& entry : entries) {
      if (ahead < entries.size()) Prefetch(columns.Row(entries[ahead++].column));
      const std::span<const float> column = columns.Row(entry.column);
      Accumulate(entry.value, column, wanted);
      if (!options.missing_is_zero) Accumulate(InnerProduct(own, column), column, predicted);
    }
    if (options.missing_is_zero) AddProduct({own, 1, width}, gram, predicted);
    Accumulate(options.penalty * static_cast<float>(entries.size()), own, predicted);
    for (std::size_t factor = 0; factor < width; ++factor) {
      own[factor] = std::max(own[factor] * wanted[factor] / predicted[factor], kLeastFactor);
    }
  });
}

}  // namespace

Factorisation FactoriseNonNegative(const SparseMatrix& matrix, const NmfOptions& options) {
  const SparseMatrix transposed = Transpose(matrix);
  Random random(options.seed);
  Factorisation factors{.rows = RandomFactors(matrix, options.factors, random),
                        .columns = RandomFactors(transposed, options.factors, random)};
  for (std::size_t iteration = 0; iteration < options.iterations; ++iteration) {
    UpdateRows(transposed, factors.rows, options, factors.columns);
    UpdateRows(matrix, factors.columns, options, factors.rows);
  }
  return factors;
}

}  // namespace potluck
