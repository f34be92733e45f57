// Turns the rows of the one table that can be huge into interactions.

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/data/dataset.h"
#include "storage/tables/time_column.h"

namespace potluck {

// Looking up one id after another would spend most of a load waiting for memory. So ids are
// gathered, and looked up in passes, each of which asks early for what the next one reads.
class IdBatch {
 public:
  void Add(std::string_view id) {
    text_.append(id);
    ends_.push_back(text_.size());
  }

  // Interns the ids, in order, into `table`, gives each of `rows` its index, and starts afresh.
  template <typename Table, typename Index>
  void Resolve(Table& table, std::span<Interaction> rows, Index Interaction::* field);

 private:
  std::string text_;
  std::vector<std::size_t> ends_;
  absl::flat_hash_map<std::uint32_t, std::uint32_t> guesses_;  // By hash; each is checked.
};

class InteractionCollector {
 public:
  // Users and items are added to `data`, at the latest by Finish.
  explicit InteractionCollector(Dataset& data) : data_(data) {}

  // `row` has everything but its user and item.
  void Add(std::string_view user_id, std::string_view item_id, const Interaction& row);

  std::size_t size() const { return size_; }

  std::vector<Interaction> Finish(const TimeColumn& times) &&;

 private:
  void ResolveIds();

  Dataset& data_;
  // Blocks avoid the moment at which a growing vector holds all its rows twice.
  std::vector<std::vector<Interaction>> blocks_;
  std::size_t size_ = 0;
  std::size_t unresolved_ = 0;  // At the end of the last block.
  IdBatch users_, items_;
};

}  // namespace potluck
