#include "core/train/blend/tune.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "core/data/status.h"
#include "core/engine/plan.h"
#include "core/eval/metrics.h"
#include "core/model/scorer.h"
#include "core/train/blend/fit.h"
#include "core/train/blend/sharpen.h"

namespace potluck {
namespace {

constexpr const char* kStage = "blend";

constexpr std::size_t kRoughCases = 300;

// A rival must lead by this share of the 95% margin, about one standard error, to be preferred.
constexpr double kLeadToWin = 0.5;

bool Leads(std::span<const CaseResult> rival, std::span<const CaseResult> holder) {
  const Estimate advantage = Advantage(rival, holder);
  return rival.size() > 1 && advantage.mean > kLeadToWin * advantage.margin;
}

// Only a weighted mean is linear in the signals, so other rules borrow the average's weights.
absl::StatusOr<std::vector<Choice>> ChoicesUnder(v1::Aggregation aggregation,
                                                 std::span<const TestCase> cases,
                                                 const TrainedModel& trial) {
  return ChoicesOf(
      trial.model, trial.members, cases,
      {.aggregation = IsWeightedMean(aggregation) ? aggregation : v1::AGGREGATION_AVERAGE});
}

SignalWeights FitTo(std::span<const Choice> choices) {
  return Sharpen(choices, FitWeights(choices, SafeBlend()));
}

template <typename T>
std::span<const T> Half(const std::vector<T>& all, std::size_t half) {
  return half == 0 ? std::span(all).first(all.size() / 2) : std::span(all).subspan(all.size() / 2);
}

// For each half of the groups, weights that were fitted without it.
using CrossFit = std::array<SignalWeights, 2>;

absl::StatusOr<Showing> ShowBlend(const Validation& validation, const CrossFit& fits,
                                  v1::Aggregation aggregation, TrainedModel& trial) {
  Showing showing{.method = {v1::SCORER_BLEND, aggregation}};
  for (std::size_t half = 0; half < fits.size(); ++half) {
    trial.model.blend = fits[half];
    POTLUCK_ASSIGN_OR_RETURN(std::vector<CaseResult> results,
                             RunCases(trial.model, trial.members, Half(validation.groups, half),
                                      showing.method, kJudgedLength));
    std::ranges::move(results, std::back_inserter(showing.results));
  }
  return showing;
}

// Fits the blend under `aggregation` or, without one, under whichever weighted mean does best.
absl::StatusOr<Showing> FitBlend(const Validation& validation,
                                 std::optional<v1::Aggregation> aggregation, TrainedModel& trial,
                                 const ProgressSink& progress) {
  const v1::Aggregation first = aggregation.value_or(v1::AGGREGATION_AVERAGE);
  // A rough fit comes first, since the safe blend may put quite the wrong items at the top.
  trial.model.blend = SafeBlend();
  const std::span<const TestCase> cases = validation.groups;
  POTLUCK_ASSIGN_OR_RETURN(
      std::vector<Choice> choices,
      ChoicesUnder(first, cases.first(std::min(kRoughCases, cases.size())), trial));
  trial.model.blend = FitWeights(choices, SafeBlend());
  POTLUCK_ASSIGN_OR_RETURN(choices, ChoicesUnder(first, cases, trial));
  progress(kStage, 0.4);
  const CrossFit fits = {FitTo(Half(choices, 1)), FitTo(Half(choices, 0))};
  POTLUCK_ASSIGN_OR_RETURN(Showing best, ShowBlend(validation, fits, first, trial));
  for (const v1::Aggregation rival : {v1::AGGREGATION_ATTENTION, v1::AGGREGATION_ACTIVITY}) {
    // Random groups have no leaders, and in them activity only rewards guessing whose events
    // outnumber the others'.
    if (aggregation || !validation.real_groups || !CheckSupported(trial.model, rival).ok()) {
      continue;
    }
    POTLUCK_ASSIGN_OR_RETURN(Showing showing, ShowBlend(validation, fits, rival, trial));
    if (Leads(showing.results, best.results)) best = std::move(showing);
  }
  progress(kStage, 0.6);
  if (best.method.aggregation != first) {
    POTLUCK_ASSIGN_OR_RETURN(choices, ChoicesUnder(best.method.aggregation, cases, trial));
  }
  trial.model.blend = FitTo(choices);
  trial.model.defaults.aggregation = best.method.aggregation;
  return best;
}

}  // namespace

SignalWeights SafeBlend() {
  SignalWeights weights{};
  weights[Ordinal(Signal::kVisits)] = 1;
  weights[Ordinal(Signal::kTogether)] = 0.5;
  weights[Ordinal(Signal::kDisliked)] = -2;
  weights[Ordinal(Signal::kCagr)] = 0.3F;
  weights[Ordinal(Signal::kCagrBias)] = 0.3F;
  weights[Ordinal(Signal::kAls)] = 2;
  weights[Ordinal(Signal::kSimilarItems)] = 2;
  weights[Ordinal(Signal::kPopularity)] = 0.2F;
  return weights;
}

absl::StatusOr<Tuning> TuneBlend(const Validation& validation,
                                 std::optional<v1::Aggregation> aggregation, TrainedModel& trial,
                                 const ProgressSink& progress) {
  Model& model = trial.model;
  progress(kStage, 0);
  Tuning tuning;
  POTLUCK_ASSIGN_OR_RETURN(tuning.showings.emplace_back(),
                           FitBlend(validation, aggregation, trial, progress));
  progress(kStage, 0.8);
  for (const v1::Scorer scorer : {v1::SCORER_CAGR, v1::SCORER_ALS, v1::SCORER_TIME_SVD,
                                  v1::SCORER_VISITS, v1::SCORER_POPULARITY}) {
    if (!CheckSupported(model, scorer).ok()) continue;
    Showing showing{.method = {scorer, DefaultAggregation(model, scorer)}};
    POTLUCK_ASSIGN_OR_RETURN(showing.results, RunCases(model, trial.members, validation.groups,
                                                       showing.method, kJudgedLength));
    Showing& blend = tuning.showings.front();
    const bool may_replace = !aggregation || aggregation == showing.method.aggregation;
    if (may_replace && Leads(showing.results, blend.results)) {
      tuning.replaced_by = scorer;
      model.blend = WeightsOf(model, scorer);
      model.defaults.aggregation = showing.method.aggregation;
      blend = {{v1::SCORER_BLEND, showing.method.aggregation}, showing.results};
    }
    tuning.showings.push_back(std::move(showing));
  }
  progress(kStage, 1);
  return tuning;
}

Estimate Advantage(std::span<const CaseResult> first, std::span<const CaseResult> second) {
  return DifferenceOf(Tallies(Ndcg, first, kJudgedLength), Tallies(Ndcg, second, kJudgedLength));
}

}  // namespace potluck
