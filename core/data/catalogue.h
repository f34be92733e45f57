// The items that can be recommended.

#pragma once

#include <cstddef>
#include <cstdint>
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

// Titles lie end to end and equal lists of tags are kept once: a million items' own strings would
// take more room than their quantised vectors.
class Catalogue {
 public:
  // Returns the index of `id`, adding it with empty details if it is new.
  ItemIndex Intern(std::string_view id);

  // The room of an earlier title or list of tags is not given back.
  void Describe(ItemIndex item, const ItemDetails& details);
  void Hide(ItemIndex item) { entries_[Ordinal(item)].available = false; }

  std::optional<ItemIndex> Find(std::string_view id) const { return ids_.Find(id); }
  ItemDetails DetailsOf(ItemIndex item) const;
  std::size_t size() const { return entries_.size(); }

  const std::string& id(ItemIndex item) const { return ids_[item]; }
  std::string_view title(ItemIndex item) const;
  const std::vector<std::string>& tags(ItemIndex item) const { return tag_lists_[at(item).tags]; }
  bool available(ItemIndex item) const { return at(item).available; }
  bool listed(ItemIndex item) const { return at(item).listed; }

 private:
  struct Entry {
    std::size_t title_start = 0;
    std::uint32_t title_size = 0;
    std::uint32_t tags = 0;  // The first list is the empty one.
    bool available = true;
    bool listed = false;
  };

  const Entry& at(ItemIndex item) const { return entries_[Ordinal(item)]; }

  IdTable<ItemIndex> ids_;
  std::vector<Entry> entries_;
  std::string titles_;
  InternTable<std::uint32_t, std::vector<std::string>> tag_lists_;
};

}  // namespace potluck
