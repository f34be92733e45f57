// How central each user is among friends, by the four measures that make CAGR's views.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/data/dataset.h"
#include "core/train/cagr/lists.h"

namespace potluck {

// Each user's friends, by UserIndex.
using SocialGraph = Lists<UserIndex>;

// Requires distinct friendships between different users.
SocialGraph MakeSocialGraph(std::size_t user_count, std::span<const Friendship> friendships);

enum class Centrality {
  kPageRank,     // With damping 0.85. Sums to 1.
  kEigenvector,  // Of unit length.
  kCloseness,    // Harmonic: the sum of 1 / distance, which suits a graph in several pieces.
  kBetweenness,  // The sum, over pairs of others, of the share of shortest paths through the user.
};
inline constexpr std::size_t kCentralityCount = 4;

// By Ordinal(Centrality), then by UserIndex.
using Centralities = std::array<std::vector<double>, kCentralityCount>;

// Closeness and betweenness are exact if at most `sources` users have friends, and otherwise are
// unbiased estimates from that many of them (Brandes and Pich 2007), so time is linear in the
// links. The result does not depend on the number of threads.
Centralities MeasureCentralities(const SocialGraph& graph, std::uint64_t seed,
                                 std::size_t sources = 128);

}  // namespace potluck
