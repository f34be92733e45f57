#include "core/train/cagr/plan.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace potluck {
namespace {

constexpr std::size_t kFewestBatches = 2;
constexpr float kRisingShare = 0.25F;

// Batches are what threads share out. Larger data can afford more of them in a step, except under
// SGD, whose move grows with the number of gradients summed.
std::size_t BatchesPerStep(const CagrOptions& options, std::size_t edges) {
  if (options.optimiser == CagrOptimiser::kSgd) return kFewestBatches;
  return std::clamp<std::size_t>(std::bit_floor(edges / 50'000), kFewestBatches, 64);
}

double GroupShare(const CagrOptions& options, double user_edges, double group_edges) {
  if (group_edges == 0 || options.schedule == CagrSchedule::kUsersOnly) return 0;
  if (options.schedule == CagrSchedule::kSimple) return 1;
  // A group's edge is drawn about twice as often as a user's. With much more, attention learns the
  // few outings by heart.
  return 1 / (1 + options.eta.value_or(std::min(user_edges / group_edges / 2, 100.0)));
}

// Large data needs fewer passes, as what is shared between users is learned early.
std::size_t SuitableExamples(double edges) {
  return static_cast<std::size_t>(std::max(80 * std::pow(edges, 0.75), 20'000.0));
}

}  // namespace

CagrPlan::CagrPlan(const CagrOptions& options, std::size_t user_edges, std::size_t group_edges)
    : batches_per_step_(BatchesPerStep(options, user_edges)),
      group_share_(
          GroupShare(options, static_cast<double>(user_edges), static_cast<double>(group_edges))) {
  if (user_edges == 0) return;
  examples_ = options.examples.value_or(SuitableExamples(static_cast<double>(user_edges)));
  const std::size_t per_step = batches_per_step_ * options.batch_size;
  steps_ = std::max((examples_ + per_step - 1) / per_step, options.steps.value_or(0));
  if (options.schedule == CagrSchedule::kTwoStage && trains_groups()) {
    // The same numbers of users and groups are drawn as in joint training.
    first_stage_steps_ = static_cast<std::size_t>((1 - group_share_) * static_cast<double>(steps_));
    group_share_ = 1;
  }
}

// A larger step has a surer gradient and comes less often, so it takes a higher pace. The slow
// start matters to Adagrad, whose first move of a row has full length whatever the gradient.
float CagrPlan::Pace(std::size_t step, std::size_t stage_length) const {
  const float peak =
      std::min(std::sqrt(static_cast<float>(batches_per_step_) / kFewestBatches), 3.0F);
  const auto length = static_cast<float>(stage_length);
  const float rise = std::min(static_cast<float>(step + 1) / (kRisingShare * length), 1.0F);
  return peak * rise * static_cast<float>(stage_length - step) / length;
}

StepPlan CagrPlan::At(std::size_t step) const {
  if (step < first_stage_steps_) return {.group_share = 0, .pace = Pace(step, first_stage_steps_)};
  return {.group_share = group_share_,
          .pace = Pace(step - first_stage_steps_, steps_ - first_stage_steps_)};
}

}  // namespace potluck
