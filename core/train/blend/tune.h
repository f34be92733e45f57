// Sets a model's blend and default aggregation from held-out events.

#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/data/progress.h"
#include "core/eval/estimate.h"
#include "core/eval/trial.h"
#include "core/train/assemble.h"
#include "core/train/validation.h"

namespace potluck {

// The length of list by which training judges.
inline constexpr std::size_t kJudgedLength = 10;

// Sensible on any data: the members' own visits first, then their tastes, then popularity.
SignalWeights SafeBlend();

// How one method did on the validation groups.
struct Showing {
  Method method;
  std::vector<CaseResult> results;
};

struct Tuning {
  // The blend comes first, each half of its cases ranked with weights fitted to the other half.
  // Every other scorer that the model has follows.
  std::vector<Showing> showings;
  std::optional<v1::Scorer> replaced_by;  // The scorer that beat the fitted blend, if one did.
};

// `trial` was trained on `validation.train`, and has its seen policy. Sets its blend and its
// default aggregation, which is `aggregation` if that is given.
absl::StatusOr<Tuning> TuneBlend(const Validation& validation,
                                 std::optional<v1::Aggregation> aggregation, TrainedModel& trial,
                                 const ProgressSink& progress);

// How far the first showing's NDCG lies above the second's.
Estimate Advantage(std::span<const CaseResult> first, std::span<const CaseResult> second);

}  // namespace potluck
