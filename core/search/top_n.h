// Exact top-N search.

#pragma once

#include <chrono>
#include <cstddef>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/search/item_matrix.h"
#include "core/search/item_set.h"
#include "core/search/query.h"

namespace potluck {

struct ScoredItem {
  ItemIndex item{};
  float score = 0;

  bool operator==(const ScoredItem&) const = default;
};

using Deadline = std::chrono::system_clock::time_point;
inline constexpr Deadline kNoDeadline = Deadline::max();

// The `limit` best of the `allowed` items, by falling Score and then by index; fewer if fewer are
// allowed. Fails only with DEADLINE_EXCEEDED, which long scans check as they go.
absl::StatusOr<std::vector<ScoredItem>> TopN(const ItemMatrix& items, const Search& search,
                                             const ItemSet& allowed, std::size_t limit,
                                             Deadline deadline = kNoDeadline);

// The arguments of one TopN.
struct SearchTask {
  const Search* search = nullptr;
  const ItemSet* allowed = nullptr;
  std::size_t limit = 0;
};

// The TopN of each task. This is faster than one call after another, since the tasks share their
// passes over the items.
absl::StatusOr<std::vector<std::vector<ScoredItem>>> TopNOfEach(const ItemMatrix& items,
                                                                std::span<const SearchTask> tasks,
                                                                Deadline deadline = kNoDeadline);

// How many of the `allowed` items have a Score of exactly `score`.
std::size_t CountTied(const ItemMatrix& items, const Search& search, const ItemSet& allowed,
                      float score);

}  // namespace potluck
