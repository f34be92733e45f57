// Forms groups from users' own events, for data that has none (Jia et al. 2021, section 4.1).

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/data/training_set.h"

namespace potluck {

// What users are clustered by. Where most of what they have had is unrated, log(1 + visits) stands
// in for the ratings.
enum class Mining {
  kNmf,            // Their factors in an NMF of the ratings: the paper's method.
  kRatingVectors,  // Their ratings of every item, with the gaps filled by that NMF.
  kRandom,         // Nothing: everyone is in one cluster.
};

struct MiningOptions {
  std::uint64_t seed = 1;
  Mining method = Mining::kNmf;
  std::size_t size = 5;     // Of each group; at least 1.
  std::size_t count = 100;  // Of groups.
  std::size_t factors = 20;
  // Unset: √(users / 2), but at most 100. Either way, few enough for one to hold a group.
  std::optional<std::size_t> clusters;
};

// Draws each group at random from one cluster, so groups may overlap or repeat. Members are sorted.
// Fails if there are too few users for one group.
absl::StatusOr<std::vector<std::vector<UserIndex>>> MineGroups(const TrainingSet& data,
                                                               const MiningOptions& options);

}  // namespace potluck
