// Cheap bounds on one query's scores.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/search/item_set.h"
#include "core/search/item_tiles.h"
#include "core/search/kernels.h"
#include "core/search/query.h"

namespace potluck {

// The bounds hold for the allowed items alone. The tiles must outlive this.
class QueryBounds {
 public:
  // Absent if the scores are so large that floats could overflow while bounding them.
  static std::optional<QueryBounds> Of(const ItemTiles& tiles, const Query& query,
                                       const ItemSet& allowed);

  // By tile: none of its items scores more. These come without reading any item.
  std::span<const float> ceilings() const { return ceilings_; }

  // As BoundTile does.
  SlotMask Bound(std::size_t tile, SlotMask wanted, float floor, TileBounds& bounds) const;

 private:
  // Each tile's boosts form a linked list, which takes one pass to build and no sorting.
  struct TileBoost {
    std::uint32_t next = 0;  // One more than a position in boosts_; 0 ends the list.
    std::uint32_t slot = 0;
    float amount = 0;
  };

  QueryBounds() = default;

  // These return the largest magnitude that what they added can give a score.
  double AddFactors(const ItemTiles& tiles, std::span<const float> factors);
  double AddBiases(const ItemTiles& tiles, std::span<const float> weights);
  double AddBoosts(const ItemTiles& tiles, std::span<const Boost> boosts, const ItemSet& allowed);

  CodedQuery coded_;
  std::vector<float> ceilings_;
  std::vector<std::uint32_t> first_boosts_;  // By tile, like TileBoost::next.
  std::vector<TileBoost> boosts_;
};

}  // namespace potluck
