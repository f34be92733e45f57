// Non-negative matrix factorisation by multiplicative updates (Jia et al. 2021, section 3.1).

#pragma once

#include <cstddef>
#include <cstdint>

#include "core/data/matrix.h"
#include "core/study/sparse_matrix.h"

namespace potluck {

// The loss is the squared error, plus penalty × the squared lengths of a row's and a column's
// factors for each stored entry.
struct NmfOptions {
  std::uint64_t seed = 1;
  std::size_t factors = 20;
  std::size_t iterations = 50;
  float penalty = 0.06F;
  // Whether an entry that is not stored is a zero, as with visits, or unknown, as with ratings.
  bool missing_is_zero = false;
};

// Entry (r, c) is about rows.Row(r) · columns.Row(c).
struct Factorisation {
  Matrix rows;
  Matrix columns;
};

// Requires entries that are not negative. A row or column without any gets zeros. The result does
// not depend on the number of threads.
Factorisation FactoriseNonNegative(const SparseMatrix& matrix, const NmfOptions& options);

}  // namespace potluck
