// The five tables, the roles that their columns play, and the names that both go by.

#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/data/ids.h"

namespace potluck {

enum class Table { kInteractions, kGroups, kGroupInteractions, kFriends, kItems };

inline constexpr std::array kTables = {Table::kInteractions, Table::kGroups,
                                       Table::kGroupInteractions, Table::kFriends, Table::kItems};

enum class Role {
  kUser,
  kMembers,  // Several users in one cell.
  kGroup,
  kItem,
  kFriend,
  kRating,
  kTimestamp,
  kTimeOfDay,  // Beside a timestamp that is only a date.
  kCount,
  kOuting,
  kEventId,
  kNegatives,
  kTitle,
  kTags,
  kAvailable,
};

// One T for each role.
template <typename T>
struct ByRole {
  T& operator[](Role role) { return values[Ordinal(role)]; }
  const T& operator[](Role role) const { return values[Ordinal(role)]; }

  std::array<T, Ordinal(Role::kAvailable) + 1> values{};
};

// The documented names, such as "group_interactions" and "timestamp".
std::string NameOf(Table table);
std::string NameOf(Role role);

// The roles of a table's columns, the required ones first.
std::span<const Role> RolesOf(Table table);

// The roles that a table needs, in the order of a file without a header.
std::span<const Role> RequiredRolesOf(Table table);

// Whether a `members` column can do without a column for `role`.
bool MembersStandFor(Table table, Role role);

// `name` without letter case, spaces and punctuation: "User ID" and "user_id" give "userid".
std::string NameKey(std::string_view name);

// The NameKey of a header's cell without what surrounds the name: "Rating (1-5)", "r.rating" and
// "rating:float" give "rating".
std::string ColumnKey(std::string_view cell);

// How surely a name means a table or a role. The best match wins, and a tie is ambiguous.
enum class Match { kNone, kPossible, kUsual, kDocumented };

// Both take a key.
Match MatchOf(std::string_view key, Table table);
Match MatchOf(std::string_view key, Table table, Role role);

}  // namespace potluck
