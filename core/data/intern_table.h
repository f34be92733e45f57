// Distinct values, numbered from 0 in the order of their first appearance.

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <vector>

#include "absl/hash/hash.h"

namespace potluck {

// A hash map from values to numbers would hold every value a second time. `View` is how a value is
// passed.
template <typename Index, typename Value, typename View = const Value&>
class InternTable {
 public:
  // Returns the index of `value`, adding it if it is new.
  Index Intern(View value) {
    if (4 * size() >= 3 * slots_.size()) Grow();
    const std::uint32_t hash = HashOf(value);
    Slot& slot = slots_[PlaceOf(value, hash)];
    if (slot.number == kVacant) {
      slot = {hash, static_cast<std::uint32_t>(size())};
      values_.emplace_back(value);
    }
    return static_cast<Index>(slot.number);
  }

  std::optional<Index> Find(View value) const {
    if (slots_.empty()) return std::nullopt;
    const std::uint32_t number = slots_[PlaceOf(value, HashOf(value))].number;
    return number == kVacant ? std::nullopt : std::optional(static_cast<Index>(number));
  }

  const Value& operator[](Index index) const { return values_[static_cast<std::size_t>(index)]; }
  std::size_t size() const { return values_.size(); }

 private:
  static constexpr std::uint32_t kVacant = ~std::uint32_t{0};

  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t number = kVacant;
  };

  static std::uint32_t HashOf(View value) {
    return static_cast<std::uint32_t>(absl::Hash<std::remove_cvref_t<View>>()(value));
  }

  // The first slot from the hash's own that is vacant or `wanted`.
  std::size_t Probe(std::uint32_t hash, const auto& wanted) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t place = hash & mask;
    while (slots_[place].number != kVacant && !wanted(slots_[place])) place = (place + 1) & mask;
    return place;
  }

  std::size_t PlaceOf(View value, std::uint32_t hash) const {
    return Probe(hash,
                 [&](Slot slot) { return slot.hash == hash && values_[slot.number] == value; });
  }

  void Grow() {
    std::vector<Slot> former(std::max<std::size_t>(2 * slots_.size(), 16));
    slots_.swap(former);
    for (const Slot slot : former) {
      if (slot.number != kVacant) slots_[Probe(slot.hash, [](Slot) { return false; })] = slot;
    }
  }

  std::vector<Value> values_;
  std::vector<Slot> slots_;  // A power of two of them.
};

}  // namespace potluck
