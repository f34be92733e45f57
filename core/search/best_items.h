// Keeps the best few of the items that it is offered.

#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/search/top_n.h"

namespace potluck {

// A higher score is better, and then a lower index.
class BestItems {
 public:
  // Requires limit > 0.
  explicit BestItems(std::size_t limit);

  // An item that scores less cannot get in. It is -∞ until `limit` items have been offered.
  float floor() const { return floor_; }

  void Offer(ScoredItem offered) {
    if (offered.score >= floor_) Insert(offered);
  }

  // Best first.
  std::vector<ScoredItem> Take() &&;

 private:
  void Insert(ScoredItem offered);

  std::size_t limit_;
  float floor_ = -std::numeric_limits<float>::infinity();
  // Score and index packed so that a better item is a larger number, which compares without a
  // branch. Once it is full this is a heap, worst first.
  std::vector<std::uint64_t> keys_;
};

}  // namespace potluck
