#include "storage/tables/interaction_collector.h"

#include <array>
#include <functional>
#include <optional>
#include <utility>

namespace potluck {
namespace {

constexpr std::size_t kBatchRows = 128;

// So large that the allocator hands each block back to the system when it is freed.
constexpr std::size_t kBlockRows = 12'000 * kBatchRows;

const std::string& IdAt(const IdTable<UserIndex>& users, UserIndex user) { return users[user]; }
const std::string& IdAt(const Catalogue& catalogue, ItemIndex item) { return catalogue.id(item); }

}  // namespace

template <typename Table, typename Index>
void IdBatch::Resolve(Table& table, std::span<Interaction> rows, Index Interaction::* field) {
  struct Lookup {
    std::string_view id;
    std::uint32_t hash = 0;
    std::optional<Index> guess;
  };
  std::array<Lookup, kBatchRows> room;
  const std::span lookups = std::span(room).first(rows.size());
  for (std::size_t row = 0, start = 0; row < rows.size(); start = ends_[row++]) {
    const std::string_view id = std::string_view(text_).substr(start, ends_[row] - start);
    lookups[row] = {id, static_cast<std::uint32_t>(std::hash<std::string_view>()(id))};
    guesses_.prefetch(lookups[row].hash);
  }
  for (Lookup& lookup : lookups) {
    const auto found = guesses_.find(lookup.hash);
    if (found == guesses_.end()) continue;
    lookup.guess = static_cast<Index>(found->second);
    __builtin_prefetch(&IdAt(table, *lookup.guess));
  }
  for (const Lookup& lookup : lookups) {
    if (lookup.guess) __builtin_prefetch(IdAt(table, *lookup.guess).data());
  }
  for (std::size_t row = 0; row < rows.size(); ++row) {
    auto& [id, hash, guess] = lookups[row];
    if (!guess || IdAt(table, *guess) != id) {
      guess = table.Intern(id);
      guesses_[hash] = Ordinal(*guess);
    }
    rows[row].*field = *guess;
  }
  text_.clear();
  ends_.clear();
}

void InteractionCollector::Add(std::string_view user_id, std::string_view item_id,
                               const Interaction& row) {
  if (size_++ % kBlockRows == 0) blocks_.emplace_back().reserve(size_ == 1 ? 0 : kBlockRows);
  blocks_.back().push_back(row);
  users_.Add(user_id);
  items_.Add(item_id);
  if (++unresolved_ == kBatchRows) ResolveIds();
}

void InteractionCollector::ResolveIds() {
  const auto rows = std::span(blocks_.back()).last(std::exchange(unresolved_, 0));
  users_.Resolve(data_.users, rows, &Interaction::user);
  items_.Resolve(data_.catalogue, rows, &Interaction::item);
}

std::vector<Interaction> InteractionCollector::Finish(const TimeColumn& times) && {
  if (unresolved_ > 0) ResolveIds();
  users_ = items_ = {};
  std::vector<Interaction> rows;
  rows.reserve(size_);
  for (std::vector<Interaction>& stored : blocks_) {
    std::vector<Interaction> block = std::move(stored);
    for (Interaction& row : block) row.time = times.Settled(row.time);
    rows.append_range(block);
  }
  return rows;
}

}  // namespace potluck
