// A quick measure of how well held-out events are ranked, to tell training when to stop.

#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/data/training_set.h"
#include "core/train/cagr/batch.h"
#include "core/train/cagr/lists.h"
#include "core/train/cagr/network.h"
#include "core/train/cagr/receptive_fields.h"

namespace potluck {

// Ranks a fixed sample of the events against a fixed sample of the items, so its cost has a bound.
// An item that is new to everyone present competes only with other such items: where people never
// return, a model should not be stopped for remembering what they had.
class HeldOutRanking {
 public:
  HeldOutRanking(const TrainingSet& data, std::span<const Interaction> interactions,
                 std::span<const Outing> outings, const ReceptiveFields& fields, Random random);

  // The number of events in use.
  std::size_t size() const { return targets_.size(); }

  // For each event, 1 / log2(1 + rank).
  std::vector<double> Gains(const CagrNetwork& network, const CagrParameters& parameters) const;

 private:
  void AddTarget(const TrainingSet& data, std::span<const UserIndex> members, ItemIndex item);

  std::vector<ItemIndex> rivals_;  // Sorted.
  double items_per_rival_ = 1;
  Choosers choosers_;
  std::vector<ItemIndex> targets_;  // For each chooser.
  Lists<std::size_t> excused_;      // For each chooser, positions in `rivals_` that do not count.
};

}  // namespace potluck
