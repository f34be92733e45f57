#include "core/train/cagr/plan.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace potluck {
namespace {

// Batches are what threads share out. Larger data can afford more of them in a step.
std::size_t BatchesPerStep(std::size_t edges) {
  return std::clamp<std::size_t>(std::bit_floor(edges / 50'000), 2, 64);
}

double GroupShare(const CagrOptions& options, double user_edges, double group_edges) {
  if (group_edges == 0 || options.schedule == CagrSchedule::kUsersOnly) return 0;
  if (options.schedule == CagrSchedule::kSimple) return 1;
  return 1 / (1 + options.eta.value_or(std::sqrt(user_edges / group_edges)));
}

std::size_t SuitableExamples(double edges) {
  return static_cast<std::size_t>(std::max(8 * edges, 20'000.0));
}

// Falls from 1 towards 0 over a stage.
float Pace(std::size_t step, std::size_t length) {
  return static_cast<float>(length - step) / static_cast<float>(length);
}

}  // namespace

TrainingPlan::TrainingPlan(const CagrOptions& options, std::size_t user_edges,
                           std::size_t group_edges)
    : batches_per_step_(BatchesPerStep(user_edges)),
      group_share_(
          GroupShare(options, static_cast<double>(user_edges), static_cast<double>(group_edges))) {
  if (user_edges == 0) return;
  const std::size_t examples =
      options.examples.value_or(SuitableExamples(static_cast<double>(user_edges)));
  const std::size_t per_step = batches_per_step_ * options.batch_size;
  steps_ = std::max((examples + per_step - 1) / per_step, options.steps.value_or(0));
  if (options.schedule == CagrSchedule::kTwoStage && trains_groups()) {
    // The same numbers of users and groups are drawn as in joint training.
    first_stage_steps_ = static_cast<std::size_t>((1 - group_share_) * static_cast<double>(steps_));
    group_share_ = 1;
  }
}

StepPlan TrainingPlan::At(std::size_t step) const {
  if (step < first_stage_steps_) return {.group_share = 0, .pace = Pace(step, first_stage_steps_)};
  return {.group_share = group_share_,
          .pace = Pace(step - first_stage_steps_, steps_ - first_stage_steps_)};
}

}  // namespace potluck
