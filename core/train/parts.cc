#include "core/train/parts.h"

#include <algorithm>
#include <array>
#include <vector>

#include "core/data/status.h"
#include "core/eval/metrics.h"
#include "core/train/blend/tune.h"

namespace potluck {
namespace {

struct AlsSetting {
  float confidence;
  float penalty;
};

// From what suits dense ratings to what suits sparse visits.
constexpr auto kAlsSettings = std::to_array<AlsSetting>({{3, 30}, {20, 25}, {70, 100}});

// Settings sort themselves out long before they converge.
constexpr std::size_t kTuningIterations = 4;
constexpr std::size_t kTuningCases = 1'000;

}  // namespace

absl::StatusOr<Parts> TrainParts(const TrainingSet& data, const HeldOut& held_out,
                                 PartOptions& options, const ProgressSink& progress) {
  Parts parts;
  POTLUCK_ASSIGN_OR_RETURN(parts.cagr, TrainCagr(data, held_out, options.cagr, progress));
  // On more data the first stage is longer, and the same steps might never reach the groups.
  if (options.cagr.schedule != CagrSchedule::kTwoStage) options.cagr.steps = parts.cagr->steps;
  if (data.scale) {
    POTLUCK_ASSIGN_OR_RETURN(parts.time_svd,
                             TrainTimeSvd(data, held_out, options.time_svd, progress));
    options.time_svd.epochs = parts.time_svd->epochs;
  }
  parts.als = TrainAls(data.likes, data.tables.catalogue.size(), options.als, progress);
  parts.similar_items = SimilarItems(data);
  return parts;
}

absl::StatusOr<AlsOptions> TuneAls(const Validation& validation, v1::SeenPolicy seen_policy,
                                   AlsOptions options, const ProgressSink& progress) {
  const TrainingSet& data = validation.train;
  const auto cases =
      std::span(validation.groups).first(std::min(kTuningCases, validation.groups.size()));
  double best = -1;
  double tried = 0;
  for (const auto [confidence, penalty] : kAlsSettings) {
    AlsOptions candidate = options;
    candidate.iterations = kTuningIterations;
    candidate.confidence = confidence;
    candidate.penalty = penalty;
    const TrainedModel trial = Assemble(
        data,
        {.als = TrainAls(data.likes, data.tables.catalogue.size(), candidate, IgnoreProgress)});
    POTLUCK_ASSIGN_OR_RETURN(
        const std::vector<CaseResult> results,
        RunCases(trial.model, trial.members, cases,
                 {.scorer = v1::SCORER_ALS, .seen_policy = seen_policy}, kJudgedLength));
    const double ndcg = Measure(Ndcg, results, kJudgedLength).mean;
    if (ndcg > best) {
      best = ndcg;
      options.confidence = confidence;
      options.penalty = penalty;
    }
    progress("ALS settings", ++tried / kAlsSettings.size());
  }
  return options;
}

}  // namespace potluck
