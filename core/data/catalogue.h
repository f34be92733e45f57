// The items that can be recommended.

#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/ids.h"

namespace potluck {

struct ItemDetails {
  std::string title;
  std::vector<std::string> tags;  // Distinct.
  bool available = true;          // An unavailable item is learned from but never recommended.
  bool listed = false;            // Named by the items table, and so kept even without events.

  bool operator==(const ItemDetails&) const = default;
};

class Catalogue {
 public:
  // Returns the index of `id`, adding it with empty details if it is new.
  ItemIndex Intern(std::string_view id);

  std::optional<ItemIndex> Find(std::string_view id) const { return ids_.Find(id); }
  const std::string& id(ItemIndex item) const { return ids_[item]; }
  ItemDetails& details(ItemIndex item) { return details_[Ordinal(item)]; }
  const ItemDetails& details(ItemIndex item) const { return details_[Ordinal(item)]; }
  std::size_t size() const { return details_.size(); }

 private:
  IdTable<ItemIndex> ids_;
  std::vector<ItemDetails> details_;
};

}  // namespace potluck
