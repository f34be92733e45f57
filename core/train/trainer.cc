#include "core/train/trainer.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/data/derive_outings.h"
#include "core/data/status.h"
#include "core/model/names.h"
#include "core/model/scorer.h"
#include "core/train/report.h"
#include "core/train/seen_policy.h"

namespace potluck {
namespace {

// What a run has settled so far. The final model repeats it on all the data.
struct Recipe {
  PartOptions parts;
  SignalWeights blend = SafeBlend();
  std::optional<v1::Aggregation> aggregation;
  v1::SeenPolicy seen_policy = v1::SEEN_POLICY_KEEP;
  store::TrainingReport report;
  std::vector<std::string> objections;

  void Raise(Objection objection) {
    if (objection) objections.push_back(*std::move(objection));
  }
};

ProgressSink Within(std::string_view pass, const ProgressSink& progress) {
  return [pass, &progress](std::string_view stage, double done) {
    progress(absl::StrCat(AbslView(pass), ": ", AbslView(stage)), done);
  };
}

TrainingSet Prepare(Dataset tables, const TrainOptions& options, store::TrainingReport& report) {
  tables = Canonical(std::move(tables));
  if (tables.outings.empty()) {
    DeriveOutings(tables);
    if (!tables.outings.empty()) {
      report.add_notes(absl::StrCat("No group data, so ", tables.outings.size(),
                                    " outings were derived from friends' visits within an hour."));
    }
  }
  TrainingSet data = MakeTrainingSet(std::move(tables), options.liked_from);
  ReportData(data, report);
  return data;
}

void SettleSeenPolicy(const TrainingSet& data, const TrainOptions& options,
                      const ActiveModel* active, Recipe& recipe) {
  const v1::SeenPolicy suited = SeenPolicyFor(data);
  recipe.seen_policy =
      options.seen_policy.value_or(active != nullptr ? active->model.defaults.seen_policy : suited);
  if (recipe.seen_policy == v1::SEEN_POLICY_UNSPECIFIED) recipe.seen_policy = suited;
  if (!options.seen_policy && recipe.seen_policy != suited) {
    recipe.report.add_notes(absl::StrCat("Kept the active version's seen policy; this data suits ",
                                         ShortName(suited), " (--seen auto chooses anew)."));
  }
}

// What the data lacks for `aggregation` to be the default, or null.
const char* LackFor(v1::Aggregation aggregation, const TrainingSet& data, const CagrOptions& cagr) {
  if (aggregation == v1::AGGREGATION_ATTENTION &&
      (data.tables.outings.empty() || cagr.schedule == CagrSchedule::kUsersOnly)) {
    return "group data";
  }
  if (aggregation == v1::AGGREGATION_ACTIVITY && data.end_time == kNoTime) return "timestamps";
  return aggregation == v1::AGGREGATION_WEIGHTED ? "weights in each request" : nullptr;
}

absl::Status SettleAggregation(const TrainingSet& data, const TrainOptions& options,
                               const ActiveModel* active, Recipe& recipe) {
  const v1::Aggregation wanted = options.aggregation.value_or(
      active != nullptr ? active->model.defaults.aggregation : v1::AGGREGATION_UNSPECIFIED);
  if (wanted == v1::AGGREGATION_UNSPECIFIED) return absl::OkStatus();
  const char* lack = LackFor(wanted, data, options.parts.cagr);
  if (lack == nullptr) {
    recipe.aggregation = wanted;
    return absl::OkStatus();
  }
  const std::string problem = absl::StrCat("aggregation ", ShortName(wanted), " needs ", lack);
  if (options.aggregation) return absl::FailedPreconditionError(problem);
  recipe.report.add_notes(absl::StrCat("The active version's ", problem, ", so it was not kept."));
  return absl::OkStatus();
}

// Trains the recipe on `data`, and notes in it where each part stopped.
absl::StatusOr<TrainedModel> Cook(const TrainingSet& data, const HeldOut& held_out, Recipe& recipe,
                                  const ProgressSink& progress) {
  POTLUCK_ASSIGN_OR_RETURN(Parts parts, TrainParts(data, held_out, recipe.parts, progress));
  TrainedModel trained = Assemble(data, std::move(parts));
  trained.model.blend = recipe.blend;
  trained.model.defaults.seen_policy = recipe.seen_policy;
  if (recipe.aggregation && CheckSupported(trained.model, *recipe.aggregation).ok()) {
    trained.model.defaults.aggregation = *recipe.aggregation;
  }
  return trained;
}

// An active version that knows more recent events than the trial may win for that reason alone.
// So before such an objection stands, a second trial gets all that the active version had.
absl::StatusOr<Objection> Retry(const TrainingSet& data, Recipe recipe, const ActiveModel& active,
                                const ProgressSink& progress) {
  const Validation validation = ValidationOf(
      data, SplitAtTime(data.tables, active.model.end_time + 1), recipe.parts.als.seed);
  POTLUCK_ASSIGN_OR_RETURN(const TrainedModel trial,
                           Cook(validation.train, {}, recipe, Within("second trial", progress)));
  return CheckAgainstActive(validation, trial, active);
}

absl::Status RunTrial(const TrainingSet& data, const Validation& validation,
                      const ActiveModel* active, Recipe& recipe, const ProgressSink& progress) {
  const ProgressSink in_trial = Within("trial", progress);
  POTLUCK_ASSIGN_OR_RETURN(recipe.parts.als,
                           TuneAls(validation, recipe.seen_policy, recipe.parts.als, in_trial));
  POTLUCK_ASSIGN_OR_RETURN(TrainedModel trial,
                           Cook(validation.train, validation.held_out, recipe, in_trial));
  // The trial may lack what a given aggregation needs, if all of that was held out.
  const auto given =
      recipe.aggregation ? std::optional(trial.model.defaults.aggregation) : std::nullopt;
  POTLUCK_ASSIGN_OR_RETURN(const Tuning tuning, TuneBlend(validation, given, trial, in_trial));
  recipe.blend = trial.model.blend;
  if (!given) recipe.aggregation = trial.model.defaults.aggregation;
  ReportValidation(validation, tuning, recipe.report);

  recipe.Raise(CheckAgainstBaselines(tuning));
  if (active == nullptr) return absl::OkStatus();
  POTLUCK_ASSIGN_OR_RETURN(Objection objection, CheckAgainstActive(validation, trial, *active));
  if (objection && validation.cut != kNoTime && validation.cut <= active->model.end_time) {
    trial = {};
    POTLUCK_ASSIGN_OR_RETURN(objection, Retry(data, recipe, *active, progress));
  }
  recipe.Raise(std::move(objection));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<TrainingOutcome> Train(Dataset tables, const TrainOptions& options,
                                      const ProgressSink& progress, const ActiveModel* active) {
  Recipe recipe{.parts = options.parts};
  recipe.parts.cagr.seed = recipe.parts.time_svd.seed = recipe.parts.als.seed = options.seed;
  TrainingSet data = Prepare(std::move(tables), options, recipe.report);
  if (std::ranges::all_of(data.likes, &std::vector<Like>::empty)) {
    return absl::FailedPreconditionError(absl::StrCat("nobody likes anything: no rating reaches ",
                                                      data.liked_from, "; lower --liked-from"));
  }
  SettleSeenPolicy(data, options, active, recipe);
  POTLUCK_RETURN_IF_ERROR(SettleAggregation(data, options, active, recipe));
  if (active != nullptr) recipe.Raise(CheckSize(recipe.report.counts(), *active));

  if (const std::optional<Validation> validation = HoldOut(data, options.seed)) {
    POTLUCK_RETURN_IF_ERROR(RunTrial(data, *validation, active, recipe, progress));
  } else {
    recipe.report.add_notes(
        "Too few events to validate on, so the blend is a safe simple one and nothing was "
        "measured.");
  }
  data.tables.interactions = std::vector<Interaction>();  // Only splitting reads them.
  POTLUCK_ASSIGN_OR_RETURN(TrainedModel trained, Cook(data, {}, recipe, Within("final", progress)));
  if (options.aggregation > v1::AGGREGATION_UNSPECIFIED) {
    POTLUCK_RETURN_IF_ERROR(CheckSupported(trained.model, *options.aggregation));
  }
  ReportOptions(data, recipe.parts, recipe.report);
  trained.model.report = std::move(recipe.report);
  return TrainingOutcome{std::move(trained), std::move(recipe.objections)};
}

}  // namespace potluck
