#include "core/data/catalogue.h"

namespace potluck {

ItemIndex Catalogue::Intern(std::string_view id) {
  if (entries_.empty()) tag_lists_.Intern({});
  const ItemIndex item = ids_.Intern(id);
  entries_.resize(ids_.size());
  return item;
}

void Catalogue::Describe(ItemIndex item, const ItemDetails& details) {
  entries_[Ordinal(item)] = {.title_start = titles_.size(),
                             .title_size = static_cast<std::uint32_t>(details.title.size()),
                             .tags = tag_lists_.Intern(details.tags),
                             .available = details.available,
                             .listed = details.listed};
  titles_ += details.title;
}

ItemDetails Catalogue::DetailsOf(ItemIndex item) const {
  return {std::string(title(item)), tags(item), available(item), listed(item)};
}

std::string_view Catalogue::title(ItemIndex item) const {
  return std::string_view(titles_).substr(at(item).title_start, at(item).title_size);
}

}  // namespace potluck
