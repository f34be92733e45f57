// The noise distributions that negative items are drawn from (section 4.1).

#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/data/random.h"
#include "core/train/cagr/choice_graph.h"
#include "core/train/cagr/lottery.h"

namespace potluck {

// The total weight of each item's edges, but at least 1: an item that nobody chose must still be
// drawn as a negative, or nothing would ever lower its score.
std::vector<double> ItemDegrees(const ChoiceGraph& graph, std::size_t item_count);

// Draws items in proportion to degree^0.75.
class DegreeNoise {
 public:
  DegreeNoise(const ChoiceGraph& graph, std::size_t item_count);

  Lottery Items() const { return weights_.All(); }

  // The logarithm of the item's chance, up to a constant.
  float LogChance(ItemIndex item) const { return log_weights_[Ordinal(item)]; }

 private:
  LotteryWeights weights_;
  std::vector<float> log_weights_;
};

// Draws items in proportion to (d + γ)^0.75, where d is the weight of the members' edges to the
// item. It needs no table over the catalogue, and only a glance at each member to set up.
class GroupAwareNoise {
 public:
  // Keeps references to `users` and `members`. Requires gamma > 0.
  GroupAwareNoise(const ChoiceGraph& users, std::span<const UserIndex> members,
                  std::size_t item_count, double gamma);

  ItemIndex Draw(Random& random) const;

 private:
  const ChoiceGraph& users_;
  std::span<const UserIndex> members_;
  std::size_t item_count_;
  double gamma_;
  double slope_;
  LotteryWeights sources_;  // Each member's edges, then the whole catalogue.
};

}  // namespace potluck
