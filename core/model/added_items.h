// Items that join the catalogue between trainings.

#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/data/catalogue.h"
#include "core/model/member.h"
#include "core/model/model.h"

namespace potluck {

// `trained` with more items, still in the byte order of the ids. `ids` are sorted and distinct, and
// may include some that it has.
Catalogue WithIds(const Catalogue& trained, std::span<const std::string_view> ids);

// Where each item of `trained` is in `grown`, which came from WithIds.
std::vector<ItemIndex> PlacesIn(const Catalogue& grown, const Catalogue& trained);

// The item matrix for `grown`. A new item gets the mean factors of the trained items that share its
// tags, and is as little known as the least popular ones.
ItemMatrix WithAddedItems(const Model& trained, const Catalogue& grown);

// `member` with each item moved to its place.
Member Renumbered(Member member, std::span<const ItemIndex> places);

}  // namespace potluck
