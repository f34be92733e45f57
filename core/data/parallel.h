// Parallel loops, on the threads that TBB is given.

#pragma once

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <utility>
#include <vector>

#include "core/data/status.h"

namespace potluck {

// Calls `work(0)` to `work(count - 1)`. The atomics show ThreadSanitizer the order that TBB keeps.
template <typename Work>
void ParallelFor(std::size_t count, const Work& work) {
  std::atomic<std::size_t> start;
  std::atomic<std::size_t> end;
  start.store(0, std::memory_order_release);
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count), [&](const auto& range) {
    static_cast<void>(start.load(std::memory_order_acquire));
    for (std::size_t index = range.begin(); index != range.end(); ++index) work(index);
    end.fetch_add(1, std::memory_order_release);
  });
  static_cast<void>(end.load(std::memory_order_acquire));
}

// Calls `work(first, end)` for each stretch of `size` indexes below `count`.
template <typename Work>
void ParallelForStretches(std::size_t count, std::size_t size, const Work& work) {
  ParallelFor((count + size - 1) / size, [&](std::size_t stretch) {
    work(stretch * size, std::min(count, (stretch + 1) * size));
  });
}

// The values of the same calls, in order, so that their sum does not depend on the threads.
template <typename T, typename Compute>
std::vector<T> MapStretches(std::size_t count, std::size_t size, const Compute& compute) {
  std::vector<T> values((count + size - 1) / size);
  ParallelForStretches(count, size, [&](std::size_t first, std::size_t end) {
    values[first / size] = compute(first, end);
  });
  return values;
}

// The values of `compute(0)` to `compute(count - 1)`, or the failure with the lowest index.
template <typename T, typename Compute>
absl::StatusOr<std::vector<T>> MapInParallel(std::size_t count, const Compute& compute) {
  std::vector<absl::StatusOr<T>> outcomes(count);
  ParallelFor(count, [&](std::size_t index) { outcomes[index] = compute(index); });
  std::vector<T> values;
  values.reserve(count);
  for (absl::StatusOr<T>& outcome : outcomes) {
    POTLUCK_RETURN_IF_ERROR(outcome.status());
    values.push_back(*std::move(outcome));
  }
  return values;
}

}  // namespace potluck
