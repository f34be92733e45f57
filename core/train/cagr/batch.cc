#include "core/train/cagr/batch.h"

#include <utility>

namespace potluck {
namespace {

constexpr std::size_t kMostMembers = 32;

// The position of `user` in `users`, to which a new one is added.
std::uint32_t Intern(UserIndex user, absl::flat_hash_map<UserIndex, std::uint32_t>& positions,
                     std::vector<UserIndex>& users) {
  const auto [entry, added] = positions.try_emplace(user, users.size());
  if (added) users.push_back(user);
  return entry->second;
}

}  // namespace

void ChoosersBuilder::AddGroup(std::span<const UserIndex> members) {
  // Selection sampling (Knuth's Algorithm S).
  std::size_t wanted = kMostMembers;
  for (std::size_t left = members.size(); left > 0 && wanted > 0; --left) {
    if (left > wanted && random_.Below(left) >= wanted) continue;
    choosers_.groups.Add(PositionOf(members[members.size() - left]));
    --wanted;
  }
  choosers_.groups.Close();
}

void ChoosersBuilder::AddIndividual(UserIndex user) {
  choosers_.individuals.push_back(PositionOf(user));
}

std::uint32_t ChoosersBuilder::PositionOf(UserIndex user) {
  return Intern(user, positions_, choosers_.users);
}

Choosers ChoosersBuilder::Build() && {
  absl::flat_hash_map<UserIndex, std::uint32_t> neighbour_positions;
  neighbour_positions.reserve(choosers_.users.size() * fields_.views());
  std::vector<UserIndex> field;
  for (const UserIndex user : choosers_.users) {
    for (std::size_t view = 0; view < fields_.views(); ++view) {
      fields_.Choose(user, view, random_, field);
      for (const UserIndex neighbour : field) {
        choosers_.fields.Add(Intern(neighbour, neighbour_positions, choosers_.neighbours));
      }
      choosers_.fields.Close();
    }
  }
  return std::move(choosers_);
}

}  // namespace potluck
