#include "core/search/top_n.h"

#include <algorithm>

namespace potluck {
namespace {

std::vector<ScoredItem> ScoreAllowed(const ItemMatrix& items, const Search& search,
                                     const ItemSet& allowed) {
  std::vector<ScoredItem> scored;
  for (std::size_t ordinal = 0; ordinal < items.size(); ++ordinal) {
    const auto item = static_cast<ItemIndex>(ordinal);
    if (allowed.Contains(item)) scored.push_back({item, Score(items, search, item)});
  }
  return scored;
}

}  // namespace

absl::StatusOr<std::vector<ScoredItem>> TopN(const ItemMatrix& items, const Search& search,
                                             const ItemSet& allowed, std::size_t limit,
                                             Deadline deadline) {
  if (std::chrono::system_clock::now() > deadline) {
    return absl::DeadlineExceededError("the deadline passed during the search");
  }
  const std::vector<ScoredItem> scored = ScoreAllowed(items, search, allowed);
  std::vector<ScoredItem> best(std::min(limit, scored.size()));
  std::ranges::partial_sort_copy(scored, best, [](const ScoredItem& left, const ScoredItem& right) {
    return left.score != right.score ? left.score > right.score : left.item < right.item;
  });
  return best;
}

std::size_t CountTied(const ItemMatrix& items, const Search& search, const ItemSet& allowed,
                      float score) {
  return static_cast<std::size_t>(
      std::ranges::count(ScoreAllowed(items, search, allowed), score, &ScoredItem::score));
}

}  // namespace potluck
