#include "core/train/cagr/trainer.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/data/parallel.h"
#include "core/data/status.h"
#include "core/train/cagr/attention_pooling.h"
#include "core/train/cagr/batch_sampler.h"
#include "core/train/cagr/early_stop.h"
#include "core/train/cagr/held_out_ranking.h"
#include "core/train/cagr/network.h"
#include "core/train/cagr/optimiser.h"
#include "core/train/cagr/plan.h"

namespace potluck {
namespace {

constexpr std::size_t kChecks = 10;          // Of held-out events, over the planned steps.
constexpr std::size_t kFewestHeldOut = 100;  // With fewer, a standard error means little.

// Each use of randomness has its own stream. Those of the batches follow these.
enum Stream : std::uint64_t { kInitialStream = 1, kValidationStream, kExportStream, kBatchStreams };

bool AllFinite(std::span<const float> values) {
  return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

absl::Status Diverged(std::size_t step) {
  return absl::InternalError(
      absl::StrCat("CAGR diverged by step ", step, "; lower its embedding and network rates"));
}

class Training {
 public:
  Training(const GroupPooling& pooling, const TrainingSet& data, const CagrOptions& options)
      : data_(data),
        options_(options),
        fields_(data.tables, options),
        sampler_(data, fields_, options),
        network_(options, fields_.views(), pooling),
        plan_(options, sampler_.users().edge_count(), sampler_.groups().edge_count()) {
    Random random(options.seed, kInitialStream);
    parameters_ =
        network_.InitialParameters(sampler_.users(), data.tables.catalogue.size(), random);
  }

  bool trains_groups() const { return plan_.trains_groups(); }

  // Leaves the parameters that EarlyStop chose on `held_out`, or else the last ones.
  absl::Status Run(const HeldOut& held_out, const ProgressSink& progress) {
    const HeldOutRanking validation(
        data_, held_out.interactions,
        std::span(held_out.outings).first(trains_groups() ? held_out.outings.size() : 0), fields_,
        Random(options_.seed, kValidationStream));
    const bool stops_early = !options_.steps && validation.size() >= kFewestHeldOut;
    const std::size_t last = std::min(options_.steps.value_or(plan_.steps()), plan_.steps());
    const std::size_t interval = (last - plan_.first_stage_steps()) / kChecks + 1;

    Optimiser optimiser(options_, parameters_);
    std::vector<CagrGradients> gradients(plan_.batches_per_step());
    EarlyStop early_stop;
    std::optional<Checkpoint> kept;
    while (steps_ < last && !early_stop.ShouldStop()) {
      progress("CAGR", static_cast<double>(steps_) / static_cast<double>(last));
      POTLUCK_RETURN_IF_ERROR(Step(optimiser, gradients));
      const bool checks =
          stops_early && steps_ > plan_.first_stage_steps() && (last - steps_) % interval == 0;
      if (checks && early_stop.Keeps(validation.Gains(network_, parameters_))) {
        kept.reset();  // So that three copies never exist at once.
        kept = {steps_, parameters_};
      }
    }
    if (kept) {
      steps_ = kept->steps;
      parameters_ = std::move(kept->parameters);
    }
    progress("CAGR", 1);
    return absl::OkStatus();
  }

  absl::StatusOr<PooledModel> Export() const {
    CagrModel model{.users = ConvolvedUsers(),
                    .items = Matrix(parameters_.items.rows(), options_.dimensions),
                    .steps = steps_};
    for (std::size_t item = 0; item < model.items.rows(); ++item) {
      std::ranges::copy(EmbeddingIn(parameters_.items.Row(item)), model.items.Row(item).begin());
      model.item_biases.push_back(parameters_.items.Row(item).back());
    }
    if (!AllFinite(model.users.values()) || !AllFinite(parameters_.items.values()) ||
        !AllFinite(parameters_.pooling)) {
      return Diverged(steps_);
    }
    return PooledModel{std::move(model),
                       trains_groups() ? std::optional(parameters_.pooling) : std::nullopt};
  }

 private:
  struct Checkpoint {
    std::size_t steps;
    CagrParameters parameters;
  };

  // One round of Algorithm 2, for several batches at once.
  absl::Status Step(Optimiser& optimiser, std::span<CagrGradients> gradients) {
    const StepPlan step = plan_.At(steps_);
    std::vector<double> losses(gradients.size());
    ParallelFor(gradients.size(), [&](std::size_t batch) {
      Random random(options_.seed, kBatchStreams + steps_ * gradients.size() + batch);
      losses[batch] = network_.Differentiate(parameters_, sampler_.Draw(step.group_share, random),
                                             gradients[batch]);
    });
    ++steps_;
    if (!std::isfinite(std::reduce(losses.begin(), losses.end()))) return Diverged(steps_);
    optimiser.Step(gradients, step.pace);
    return absl::OkStatus();
  }

  Matrix ConvolvedUsers() const {
    constexpr std::size_t kUsersAtOnce = 256;
    Matrix users(parameters_.users.rows(), options_.dimensions);
    ParallelForStretches(users.rows(), kUsersAtOnce, [&](std::size_t first, std::size_t end) {
      Random random(options_.seed + first, kExportStream);
      ChoosersBuilder choosers(fields_, random);
      for (std::size_t user = first; user < end; ++user) {
        choosers.AddIndividual(static_cast<UserIndex>(user));
      }
      const Matrix vectors = network_.Encode(parameters_, std::move(choosers).Build());
      std::ranges::copy(vectors.values(), users.Row(first).data());
    });
    return users;
  }

  const TrainingSet& data_;
  const CagrOptions& options_;
  ReceptiveFields fields_;
  BatchSampler sampler_;
  CagrNetwork network_;
  CagrPlan plan_;
  CagrParameters parameters_;
  std::size_t steps_ = 0;
};

}  // namespace

absl::StatusOr<PooledModel> TrainWithPooling(const GroupPooling& pooling, const TrainingSet& data,
                                             const HeldOut& held_out, const CagrOptions& options,
                                             const ProgressSink& progress) {
  POTLUCK_RETURN_IF_ERROR(Validate(options));
  Training training(pooling, data, options);
  if (options.schedule == CagrSchedule::kSimple && !training.trains_groups()) {
    return absl::FailedPreconditionError(
        "CAGR's simple schedule learns from outings alone, and there are none to learn from");
  }
  POTLUCK_RETURN_IF_ERROR(training.Run(held_out, progress));
  return training.Export();
}

absl::StatusOr<CagrModel> TrainCagr(const TrainingSet& data, const HeldOut& held_out,
                                    const CagrOptions& options, const ProgressSink& progress) {
  POTLUCK_RETURN_IF_ERROR(Validate(options));  // The pooling divides by the number of heads.
  auto trained = TrainWithPooling(AttentionPooling(options), data, held_out, options, progress);
  POTLUCK_RETURN_IF_ERROR(trained.status());
  if (trained->pooling) {
    trained->model.attention = {.dimensions = options.dimensions,
                                .heads = options.heads,
                                .residual = options.residual,
                                .parameters = *std::move(trained->pooling)};
  }
  return std::move(trained->model);
}

}  // namespace potluck
