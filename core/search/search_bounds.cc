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
  return SearchBounds(search.combine, std::move(queries));
}

SearchBounds::SearchBounds(Combine combine, std::vector<QueryBounds> queries)
    : combine_(combine),
      queries_(std::move(queries)),
      ceilings_(queries_.front().ceilings().begin(), queries_.front().ceilings().end()) {
  for (const QueryBounds& query : std::span(queries_).subspan(1)) {
    CombineEach(combine_, query.ceilings(), ceilings_);
  }
}

SlotMask SearchBounds::Bound(std::size_t tile, SlotMask wanted, float floor,
                             TileBounds& bounds) const {
  if (ceilings_[tile] < floor) return 0;
  SlotMask slots = 0;
  for (const QueryBounds& query : queries_) {
    // Only under kMax can a query fall short here, and then it cannot lift an item to the floor.
    if (query.ceilings()[tile] < floor) continue;
    TileBounds own;
    const SlotMask reaching = query.Bound(tile, wanted, floor, slots == 0 ? bounds : own);
    if (slots != 0 && reaching != 0) {
      CombineEach(combine_, own.lower, bounds.lower);
      CombineEach(combine_, own.upper, bounds.upper);
    }
    if (combine_ == Combine::kMax) {
      slots |= reaching;
    } else {
      slots = wanted = reaching;
      if (slots == 0) break;
    }
  }
  return slots;
}

}  // namespace potluck
