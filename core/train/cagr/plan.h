// How long to train, in what steps, and on which events when (section 4).

#pragma once

#include <cstddef>

#include "core/train/cagr/options.h"

namespace potluck {

struct StepPlan {
  double group_share = 0;  // The chance that an example is a group.
  float pace = 1;          // What the learning rates are multiplied by.
};

// Depends on the options and on the sizes of the two graphs, never on the machine.
class CagrPlan {
 public:
  CagrPlan(const CagrOptions& options, std::size_t user_edges, std::size_t group_edges);

  std::size_t examples() const { return examples_; }
  std::size_t steps() const { return steps_; }
  std::size_t batches_per_step() const { return batches_per_step_; }
  bool trains_groups() const { return group_share_ > 0; }

  // The length of the users' stage in two-stage training, and otherwise 0.
  std::size_t first_stage_steps() const { return first_stage_steps_; }

  // Requires step < steps().
  StepPlan At(std::size_t step) const;

 private:
  float Pace(std::size_t step, std::size_t stage_length) const;

  std::size_t batches_per_step_;
  double group_share_;
  std::size_t examples_ = 0;
  std::size_t steps_ = 0;
  std::size_t first_stage_steps_ = 0;
};

}  // namespace potluck
