// The paper's bipartite graphs, G_UV and G_GV: who chose what, and how often.

#pragma once

#include <cstddef>
#include <span>

#include "core/data/training_set.h"
#include "core/train/cagr/lists.h"
#include "core/train/cagr/lottery.h"
#include "core/train/cagr/options.h"

namespace potluck {

// A chooser is a user or a group, numbered by UserIndex or GroupIndex.
class ChoiceGraph {
 public:
  // Adds the next chooser. An edge weighs its visits to the power `visit_power`.
  void Add(std::span<const Like> likes, double visit_power);

  std::size_t chooser_count() const { return items_.size(); }
  std::size_t edge_count() const { return items_.values().size(); }

  // Draws choosers by the total weight of their edges.
  Lottery Choosers() const { return chooser_weights_.All(); }

  // Sorted.
  std::span<const ItemIndex> ItemsOf(std::size_t chooser) const { return items_[chooser]; }

  // Draws positions in ItemsOf(chooser).
  Lottery EdgesOf(std::size_t chooser) const {
    return edge_weights_.Part(items_.starts()[chooser], items_[chooser].size());
  }

  // 0 without such an edge.
  double WeightOf(std::size_t chooser, ItemIndex item) const;

 private:
  Lists<ItemIndex> items_;
  LotteryWeights edge_weights_;
  LotteryWeights chooser_weights_;
};

ChoiceGraph UserChoices(const TrainingSet& data, const CagrOptions& options);

// Leaves out an item that a member dislikes.
ChoiceGraph GroupChoices(const TrainingSet& data, const CagrOptions& options);

bool Likes(const TrainingSet& data, UserIndex user, ItemIndex item);

}  // namespace potluck
