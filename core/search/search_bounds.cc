#include "core/search/search_bounds.h"

#include <utility>

namespace potluck {

std::optional<SearchBounds> SearchBounds::Of(const ItemTiles& tiles, const Search& search,
                                             const ItemSet& allowed) {
  std::vector<QueryBounds> queries;
  queries.reserve(search.queries.size());
  for (const Query& query : search.queries) {
    std::optional<QueryBounds> bounds = QueryBounds::Of(tiles, query, allowed);
    if (!bounds) return std::nullopt;
    queries.push_back(*std::move(bounds));
  }
  return SearchBounds(tiles, search.combine, std::move(queries));
}

SearchBounds::SearchBounds(const ItemTiles& tiles, Combine combine,
                           std::vector<QueryBounds> queries)
    : tiles_(&tiles),
      combine_(combine),
      queries_(std::move(queries)),
      ceilings_(queries_.front().ceilings().begin(), queries_.front().ceilings().end()) {
  for (const QueryBounds& query : std::span(queries_).subspan(1)) {
    CombineEach(combine_, query.ceilings(), ceilings_);
  }
}

SlotMask SearchBounds::Bound(std::size_t tile, float floor, TileBounds& bounds) const {
  if (ceilings_[tile] < floor) return 0;
  const SlotMask filled = ~SlotMask{0} >> (kTileSize - tiles_->ItemsOf(tile).size());
  SlotMask slots = 0;
  bool first = true;
  for (const QueryBounds& query : queries_) {
    // Only under kMax can a query fall short here, and then it cannot lift an item to the floor.
    if (query.ceilings()[tile] < floor) continue;
    if (std::exchange(first, false)) {
      query.Bound(tile, bounds);
    } else {
      TileBounds own;
      query.Bound(tile, own);
      CombineEach(combine_, own.lower, bounds.lower);
      CombineEach(combine_, own.upper, bounds.upper);
    }
    slots = SlotsAtLeast(bounds.upper, floor) & filled;
    if (slots == 0 && combine_ == Combine::kMin) break;
  }
  return slots;
}

}  // namespace potluck
