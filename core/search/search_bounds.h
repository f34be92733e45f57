// Cheap bounds on a search's scores, combined from those of its queries.

#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "core/search/item_set.h"
#include "core/search/item_tiles.h"
#include "core/search/kernels.h"
#include "core/search/query.h"
#include "core/search/query_bounds.h"

namespace potluck {

// The bounds hold for the allowed items alone. The tiles must outlive this.
class SearchBounds {
 public:
  // Absent if any query has no QueryBounds.
  static std::optional<SearchBounds> Of(const ItemTiles& tiles, const Search& search,
                                        const ItemSet& allowed);

  // By tile: none of its items scores more.
  std::span<const float> ceilings() const { return ceilings_; }

  // Returns the `wanted` slots whose items may score `floor` or more, and bounds their scores.
  SlotMask Bound(std::size_t tile, SlotMask wanted, float floor, TileBounds& bounds) const;

 private:
  SearchBounds(Combine combine, std::vector<QueryBounds> queries);

  Combine combine_;
  std::vector<QueryBounds> queries_;
  std::vector<float> ceilings_;
};

}  // namespace potluck
