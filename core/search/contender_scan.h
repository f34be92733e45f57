// Narrows a search down, by bounds alone, to the few items that must be scored exactly.

#pragma once

#include <cstddef>
#include <vector>

#include "core/search/best_items.h"
#include "core/search/item_set.h"
#include "core/search/item_tiles.h"
#include "core/search/search_bounds.h"

namespace potluck {

// The caller drives it, so that many scans can take their turns on a tile while it is in the cache.
// The tiles and the set must outlive it.
class ContenderScan {
 public:
  // Requires limit > 0.
  ContenderScan(const ItemTiles& tiles, SearchBounds bounds, const ItemSet& allowed,
                std::size_t limit);

  // The tiles with the highest ceilings. Reading these first raises the floor early.
  std::vector<std::size_t> PromisingTiles() const;

  // Whether the tile is unread and may still hold a contender.
  bool Needs(std::size_t tile) const {
    return bounds_.ceilings()[tile] >= assured_.floor() && unread_[tile] != 0;
  }

  void Read(std::size_t tile);

  // Once no tile is needed: the items that may be among the best `limit`, each with its upper
  // bound, highest first.
  std::vector<ScoredItem> Take() &&;

 private:
  const ItemTiles* tiles_;
  SearchBounds bounds_;
  const ItemSet* allowed_;
  std::size_t limit_;
  BestItems assured_;  // By lower bound. An item whose upper bound is below its floor is out.
  std::vector<ScoredItem> contenders_;
  std::vector<SlotMask> unread_;  // By tile. These include every allowed slot that is unread.
};

}  // namespace potluck
