#include "core/search/best_items.h"

#include <algorithm>
#include <bit>
#include <functional>

namespace potluck {
namespace {

constexpr std::uint32_t kSignBit = 0x8000'0000;

std::uint64_t Pack(ScoredItem scored) {
  // Adding zero turns -0 into 0, which it ties with.
  const auto bits = std::bit_cast<std::uint32_t>(scored.score + 0.0F);
  const std::uint32_t rising = (bits & kSignBit) != 0 ? ~bits : bits | kSignBit;
  return std::uint64_t{rising} << 32 | ~static_cast<std::uint32_t>(scored.item);
}

ScoredItem Unpack(std::uint64_t key) {
  const auto rising = static_cast<std::uint32_t>(key >> 32);
  const std::uint32_t bits = (rising & kSignBit) != 0 ? rising & ~kSignBit : ~rising;
  return {static_cast<ItemIndex>(~static_cast<std::uint32_t>(key)), std::bit_cast<float>(bits)};
}

// One pass down the heap, where std::pop_heap and std::push_heap would take two.
void ReplaceWorst(std::vector<std::uint64_t>& heap, std::uint64_t key) {
  std::size_t hole = 0;
  for (std::size_t child = 1; child < heap.size(); child = 2 * hole + 1) {
    if (child + 1 < heap.size()) child += heap[child + 1] < heap[child] ? 1 : 0;
    if (key < heap[child]) break;
    heap[hole] = heap[child];
    hole = child;
  }
  heap[hole] = key;
}

}  // namespace

BestItems::BestItems(std::size_t limit) : limit_(limit) { keys_.reserve(limit); }

void BestItems::Insert(ScoredItem offered) {
  const std::uint64_t key = Pack(offered);
  if (keys_.size() < limit_) {
    keys_.push_back(key);
    if (keys_.size() < limit_) return;
    std::ranges::make_heap(keys_, std::greater());
  } else if (key > keys_.front()) {
    ReplaceWorst(keys_, key);
  }
  floor_ = Unpack(keys_.front()).score;
}

std::vector<ScoredItem> BestItems::Take() && {
  std::ranges::sort(keys_, std::greater());
  std::vector<ScoredItem> best(keys_.size());
  std::ranges::transform(keys_, best.begin(), Unpack);
  return best;
}

}  // namespace potluck
