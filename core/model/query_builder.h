// Turns a group's signals into a query. Serving, explaining and fitting all compute them here.

#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "core/model/group.h"
#include "core/model/model.h"
#include "core/search/item_set.h"
#include "core/search/query.h"

namespace potluck {

// How much an event at `time` counts at `now`, from 1 down. Undated events count 0.
float Recency(Time time, Time now);

// Sums signals under `weights`. The arguments must outlive the builder.
class QueryBuilder {
 public:
  QueryBuilder(const Model& model, const Group& group, const SignalWeights& weights);

  // Adds `share` times the own signals of the group's member number `index`.
  QueryBuilder& AddMember(std::size_t index, float share = 1);

  // Adds the signals that are the same for every member.
  QueryBuilder& AddShared();

  // Adds `share` times a query that was built for the same model.
  QueryBuilder& Add(const Query& query, float share = 1);

  // Returns the sum, with boosts on `allowed` items only. Call it once.
  Query Build(const ItemSet& allowed);

 private:
  float Weight(Signal signal) const { return weights_[Ordinal(signal)]; }
  bool UsesAny(std::initializer_list<Signal> signals) const;
  std::span<float> Factors(Block block) {
    return BlockOf(model_, block, std::span(query_.factors));
  }
  void AddBoost(ItemIndex item, float amount);
  void AddVisits(const History& history, float share);
  void AddItemBiases();
  void AddPastOutings();

  const Model& model_;
  const Group& group_;
  const SignalWeights& weights_;
  Query query_;
  ItemSet boosted_;
  std::unique_ptr<float[]> boosts_;  // By item; set only where `boosted_`, so never cleared.
};

// The members' weighted signals, and the shared ones.
Query GroupQuery(const Model& model, const Group& group, const SignalWeights& weights,
                 const ItemSet& allowed);

}  // namespace potluck
