// Fair lists, by EP-FuzzDA (Malecek and Peska 2021).

#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/engine/plan.h"
#include "core/search/top_n.h"

namespace potluck {

// What one item of a pool is worth to one member; never negative.
struct Utility {
  std::size_t member = 0;
  double amount = 0;
};

// Picks up to `limit` entries of `pool` in turn, each time the one that does most to bring the
// members' utility so far up to their share `weights` of the total. Ties go to the earlier entry.
std::vector<std::size_t> PickFairly(std::span<const std::vector<Utility>> pool,
                                    std::span<const double> weights, std::size_t limit);

// The pool is the union of each member's best items. An item's score is the members' weighted mean.
absl::StatusOr<std::vector<ScoredItem>> FairList(const Model& model, const Plan& plan,
                                                 Deadline deadline);

}  // namespace potluck
