// Draws training examples and their negatives (Algorithm 2, lines 3 to 12).

#pragma once

#include <cstddef>
#include <span>

#include "core/data/random.h"
#include "core/data/training_set.h"
#include "core/train/cagr/batch.h"
#include "core/train/cagr/choice_graph.h"
#include "core/train/cagr/negatives.h"
#include "core/train/cagr/options.h"
#include "core/train/cagr/receptive_fields.h"

namespace potluck {

// Safe to call from many threads.
class BatchSampler {
 public:
  // Keeps all three references.
  BatchSampler(const TrainingSet& data, const ReceptiveFields& fields, const CagrOptions& options);

  const ChoiceGraph& users() const { return users_; }
  const ChoiceGraph& groups() const { return groups_; }

  // Each example is a group with probability `group_share`, and otherwise a user. Requires edges
  // in each graph that may be drawn from.
  CagrBatch Draw(double group_share, Random& random) const;

 private:
  void AddPositives(const ChoiceGraph& graph, std::size_t chooser, Random& random,
                    CagrBatch& batch) const;
  void AddGroupNegatives(std::span<const UserIndex> members, Random& random,
                         CagrBatch& batch) const;
  void AddNegatives(const DegreeNoise& noise, Random& random, CagrBatch& batch) const;

  const Dataset& tables_;
  const ReceptiveFields& fields_;
  const CagrOptions& options_;
  ChoiceGraph users_;
  ChoiceGraph groups_;
  DegreeNoise user_noise_;
  DegreeNoise group_noise_;
};

}  // namespace potluck
