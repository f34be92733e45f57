// Sets of items, which is all that a search knows of filters.

#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/data/ids.h"

namespace potluck {

// One bit per item of a catalogue. Sets that are combined must be over the same catalogue.
class ItemSet {
 public:
  ItemSet() = default;

  static ItemSet None(std::size_t catalogue_size);
  static ItemSet All(std::size_t catalogue_size);

  bool Contains(ItemIndex item) const { return (words_[Word(item)] & Bit(item)) != 0; }
  void Add(ItemIndex item) { words_[Word(item)] |= Bit(item); }
  void Remove(ItemIndex item) { words_[Word(item)] &= ~Bit(item); }
  void Intersect(const ItemSet& other);
  std::size_t Count() const;

  // Calls `consume` with each item, in order.
  template <typename Consume>
  void ForEach(const Consume& consume) const {
    for (std::size_t word = 0; word < words_.size(); ++word) {
      for (std::uint64_t bits = words_[word]; bits != 0; bits &= bits - 1) {
        consume(static_cast<ItemIndex>(word * 64 + std::countr_zero(bits)));
      }
    }
  }

  // Item i is bit i % 64 of word i / 64. Bits past the catalogue are 0.
  std::span<const std::uint64_t> words() const { return words_; }

 private:
  static std::size_t Word(ItemIndex item) { return Ordinal(item) / 64; }
  static std::uint64_t Bit(ItemIndex item) { return std::uint64_t{1} << (Ordinal(item) % 64); }

  std::vector<std::uint64_t> words_;
};

}  // namespace potluck
