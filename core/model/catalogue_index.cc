#include "core/model/catalogue_index.h"

#include <cstddef>

namespace potluck {

CatalogueIndex::CatalogueIndex(const Catalogue& catalogue)
    : available_(ItemSet::None(catalogue.size())) {
  for (std::size_t index = 0; index < catalogue.size(); ++index) {
    const auto item = static_cast<ItemIndex>(index);
    if (catalogue.available(item)) available_.Add(item);
    for (const std::string& tag : catalogue.tags(item)) items_by_tag_[tag].push_back(item);
  }
}

std::span<const ItemIndex> CatalogueIndex::ItemsTagged(std::string_view tag) const {
  const auto entry = items_by_tag_.find(AbslView(tag));
  if (entry == items_by_tag_.end()) return {};
  return entry->second;
}

}  // namespace potluck
