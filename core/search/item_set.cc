#include "core/search/item_set.h"

#include <bit>

namespace potluck {

ItemSet ItemSet::None(std::size_t catalogue_size) {
  ItemSet set;
  set.words_.resize((catalogue_size + 63) / 64);
  return set;
}

ItemSet ItemSet::All(std::size_t catalogue_size) {
  ItemSet set;
  set.words_.assign(catalogue_size / 64, ~std::uint64_t{0});
  if (const std::size_t rest = catalogue_size % 64; rest != 0) {
    set.words_.push_back((std::uint64_t{1} << rest) - 1);
  }
  return set;
}

void ItemSet::Intersect(const ItemSet& other) {
  for (std::size_t word = 0; word < words_.size(); ++word) words_[word] &= other.words_[word];
}

std::size_t ItemSet::Count() const {
  std::size_t count = 0;
  for (const std::uint64_t word : words_) count += static_cast<std::size_t>(std::popcount(word));
  return count;
}

}  // namespace potluck
