#include "core/search/contender_scan.h"

#include <algorithm>
#include <functional>
#include <ranges>
#include <utility>

#include "core/search/kernels.h"

namespace potluck {
namespace {

constexpr std::size_t kMostPromisingTiles = 16;

// Finding each allowed item's slot pays only if many are not allowed.
std::vector<SlotMask> SlotsToRead(const ItemTiles& tiles, const ItemSet& allowed) {
  const bool sparse = 4 * allowed.Count() < tiles.items.size();
  std::vector<SlotMask> slots(tiles.count(), sparse ? 0 : ~SlotMask{0});
  if (sparse) {
    allowed.ForEach([&](ItemIndex item) {
      const std::size_t position = tiles.positions[Ordinal(item)];
      slots[position / kTileSize] |= SlotMask{1} << (position % kTileSize);
    });
  } else if (!slots.empty()) {
    slots.back() = tiles.FilledSlots(slots.size() - 1);
  }
  return slots;
}

}  // namespace

ContenderScan::ContenderScan(const ItemTiles& tiles, SearchBounds bounds, const ItemSet& allowed,
                             std::size_t limit)
    : tiles_(&tiles),
      bounds_(std::move(bounds)),
      allowed_(&allowed),
      limit_(limit),
      assured_(limit),
      unread_(SlotsToRead(tiles, allowed)) {}

std::vector<std::size_t> ContenderScan::PromisingTiles() const {
  std::vector<std::size_t> promising(std::min({limit_, kMostPromisingTiles, tiles_->count()}));
  const auto ceiling_of = [&](std::size_t tile) { return bounds_.ceilings()[tile]; };
  std::ranges::partial_sort_copy(std::views::iota(std::size_t{0}, tiles_->count()), promising,
                                 std::greater(), ceiling_of, ceiling_of);
  return promising;
}

void ContenderScan::Read(std::size_t tile) {
  const SlotMask wanted = std::exchange(unread_[tile], 0);
  TileBounds scores;
  ForEachSlot(bounds_.Bound(tile, wanted, assured_.floor(), scores), [&](std::size_t slot) {
    const ItemIndex item = tiles_->items[tile * kTileSize + slot];
    if (scores.upper[slot] < assured_.floor() || !allowed_->Contains(item)) return;
    assured_.Offer({item, scores.lower[slot]});
    contenders_.push_back({item, scores.upper[slot]});
  });
}

std::vector<ScoredItem> ContenderScan::Take() && {
  std::erase_if(contenders_, [&](ScoredItem item) { return item.score < assured_.floor(); });
  std::ranges::sort(contenders_, std::greater(), &ScoredItem::score);
  return std::move(contenders_);
}

}  // namespace potluck
