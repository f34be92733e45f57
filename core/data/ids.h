// Dense indexes for users, items and groups, and the tables that map ids to them.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "absl/strings/string_view.h"
#include "core/data/intern_table.h"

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

template <typename Index>
using IdTable = InternTable<Index, std::string, std::string_view>;

}  // namespace potluck
