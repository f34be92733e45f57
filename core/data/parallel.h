// A parallel loop for work that can fail.

#pragma once

#include <tbb/parallel_for.h>

#include <cstddef>
#include <utility>
#include <vector>

#include "core/data/status.h"

namespace potluck {

// The values of `compute(0)` to `compute(count - 1)`, or the failure with the lowest index.
template <typename T, typename Compute>
absl::StatusOr<std::vector<T>> MapInParallel(std::size_t count, const Compute& compute) {
  std::vector<absl::StatusOr<T>> outcomes(count);
  tbb::parallel_for(std::size_t{0}, count,
                    [&](std::size_t index) { outcomes[index] = compute(index); });
  std::vector<T> values;
  values.reserve(count);
  for (absl::StatusOr<T>& outcome : outcomes) {
    POTLUCK_RETURN_IF_ERROR(outcome.status());
    values.push_back(*std::move(outcome));
  }
  return values;
}

}  // namespace potluck
