// What requests look up in a catalogue, other than ids.

#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/data/catalogue.h"
#include "core/search/item_set.h"

namespace potluck {

class CatalogueIndex {
 public:
  CatalogueIndex() = default;
  explicit CatalogueIndex(const Catalogue& catalogue);

  const ItemSet& available() const { return available_; }

  // In item order; empty for an unknown tag.
  std::span<const ItemIndex> ItemsTagged(std::string_view tag) const;

 private:
  ItemSet available_;
  absl::flat_hash_map<std::string, std::vector<ItemIndex>> items_by_tag_;
};

}  // namespace potluck
