// The five tables, with ids replaced by indexes.

#pragma once

#include <cmath>
#include <compare>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

#include "core/data/catalogue.h"
#include "core/data/ids.h"
#include "core/data/time.h"

namespace potluck {

inline constexpr float kNoRating = std::numeric_limits<float>::quiet_NaN();

inline bool IsRated(float rating) { return !std::isnan(rating); }

// Stands for an event's id, so that a live event that the tables also have counts once.
enum class EventKey : std::uint64_t { kNone = 0 };

// The key of a row of the tables that has the id `event_id`. It is even, and never kNone.
EventKey EventKeyOf(std::string_view event_id);

// One row of a user's own events.
struct Interaction {
  UserIndex user{};
  ItemIndex item{};
  Time time = kNoTime;
  float rating = kNoRating;
  std::uint32_t count = 1;  // How many visits the row stands for; at least 1.
  EventKey event = EventKey::kNone;
};

// A visit that a group made together. Its members' own rows may or may not repeat it.
struct Outing {
  GroupIndex group{};
  ItemIndex item{};
  Time time = kNoTime;

  auto operator<=>(const Outing&) const = default;
};

// Holds both ways.
struct Friendship {
  UserIndex first{};
  UserIndex second{};

  auto operator<=>(const Friendship&) const = default;
};

struct Dataset {
  IdTable<UserIndex> users;
  Catalogue catalogue;
  std::vector<Interaction> interactions;
  std::vector<std::vector<UserIndex>> groups;  // The members, by GroupIndex; never empty.
  std::vector<Outing> outings;
  std::vector<Friendship> friendships;

  std::span<const UserIndex> MembersOf(const Outing& outing) const {
    return groups[Ordinal(outing.group)];
  }
};

// Returns the same data in a form that does not depend on the order of the rows:
// - users and items are numbered in the byte order of their ids, so ties by index are ties by id;
// - users, groups and unlisted items that no event or friendship mentions are gone;
// - each set of members is one group, sorted and without repeats;
// - interactions are sorted by user, item and time (equal ones keep their order, which says which
//   undated rating is the latest), and outings by group, item and time;
// - friendships are sorted and distinct, with first < second.
Dataset Canonical(Dataset data);

// Each user's friends, sorted. Requires canonical data.
std::vector<std::vector<UserIndex>> FriendsByUser(const Dataset& data);

}  // namespace potluck
