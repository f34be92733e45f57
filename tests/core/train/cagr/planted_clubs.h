// Data with a structure that training has to find.

#pragma once

#include <cstddef>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/data/random.h"
#include "core/data/training_set.h"

namespace potluck {

// Users and items each belong to a club. People visit their own club's items and befriend their
// own club. An outing is a leader with two followers from other clubs, at an item of the leader's.
inline constexpr std::size_t kClubs = 4;
inline constexpr std::size_t kClubUsers = 96;
inline constexpr std::size_t kClubItems = 40;
inline constexpr std::size_t kLeaders = 24;  // The first users.

template <typename Index>
std::size_t ClubOf(Index index) {
  return Ordinal(index) % kClubs;
}

// One of `club`, numbered from `first` up to `last`, which are multiples of kClubs.
template <typename Index>
Index DrawFromClub(std::size_t club, std::size_t first, std::size_t last, Random& random) {
  return static_cast<Index>(first + random.Below((last - first) / kClubs) * kClubs + club % kClubs);
}

// The leader comes first.
inline std::vector<UserIndex> DrawParty(Random& random) {
  const auto leader = static_cast<UserIndex>(random.Below(kLeaders));
  return {leader, DrawFromClub<UserIndex>(ClubOf(leader) + 1, kLeaders, kClubUsers, random),
          DrawFromClub<UserIndex>(ClubOf(leader) + 2, kLeaders, kClubUsers, random)};
}

inline Dataset PlantClubs(std::size_t outings = 150) {
  Dataset data;
  Random random(7);
  for (std::size_t item = 0; item < kClubItems; ++item) {
    data.catalogue.Intern(absl::StrCat(100 + item));
  }
  for (std::size_t number = 0; number < kClubUsers; ++number) {
    const UserIndex user = data.users.Intern(absl::StrCat(100 + number));
    for (int visit = 0; visit < 30; ++visit) {
      data.interactions.push_back(
          {user, DrawFromClub<ItemIndex>(ClubOf(user), 0, kClubItems, random)});
    }
    for (int link = 0; link < 3; ++link) {
      data.friendships.push_back(
          {user, DrawFromClub<UserIndex>(ClubOf(user), 0, kClubUsers, random)});
    }
  }
  for (std::size_t outing = 0; outing < outings; ++outing) {
    const std::size_t club = ClubOf(data.groups.emplace_back(DrawParty(random)).front());
    data.outings.push_back(
        {static_cast<GroupIndex>(outing), DrawFromClub<ItemIndex>(club, 0, kClubItems, random)});
  }
  return Canonical(std::move(data));
}

}  // namespace potluck
