// Dense indexes for users, items and groups, and the tables that map ids to them.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "absl/container/flat_hash_map.h"

namespace potluck {

enum class UserIndex : std::uint32_t {};
enum class ItemIndex : std::uint32_t {};
enum class GroupIndex : std::uint32_t {};

// The longest user id, item id or tag, in bytes.
inline constexpr std::size_t kMaxIdBytes = 1024;

// The position that an index stands for.
template <typename Index>
  requires std::is_enum_v<Index>
constexpr std::size_t Ordinal(Index index) {
  return static_cast<std::size_t>(index);
}

// Abseil's string_view is not the standard one on every distribution.
inline absl::string_view AbslView(std::string_view text) { return {text.data(), text.size()}; }

// Distinct ids, numbered from 0 in the order of their first appearance.
template <typename Index>
class IdTable {
 public:
  // Returns the index of `id`, adding it if it is new.
  Index Intern(std::string_view id) {
    const auto [entry, added] = indexes_.try_emplace(AbslView(id), static_cast<Index>(ids_.size()));
    if (added) ids_.emplace_back(id);
    return entry->second;
  }

  std::optional<Index> Find(std::string_view id) const {
    const auto entry = indexes_.find(AbslView(id));
    return entry == indexes_.end() ? std::nullopt : std::optional(entry->second);
  }

  const std::string& operator[](Index index) const { return ids_[Ordinal(index)]; }
  std::size_t size() const { return ids_.size(); }

 private:
  std::vector<std::string> ids_;
  absl::flat_hash_map<std::string, Index> indexes_;
};

}  // namespace potluck
