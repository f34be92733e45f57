// Compares scorers and aggregations on held-out cases.

#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/data/progress.h"
#include "core/eval/trial.h"
#include "potluck/cli/results.pb.h"

namespace potluck {

// How far down a list ranks are counted.
inline constexpr std::size_t kRankDepth = 100;

struct EvaluationOptions {
  std::size_t n = 10;  // From 1 to kRankDepth.
  // Each scorer is tried with each aggregation, or with its default if there are none. With
  // neither, every scorer is tried with its default, and the blend with every aggregation.
  std::vector<v1::Scorer> scorers;
  std::vector<v1::Aggregation> aggregations;
  v1::SeenPolicy seen_policy = v1::SEEN_POLICY_UNSPECIFIED;
};

// Members' visits and popularity are always among the methods. Leaves the protocol and the ratings
// to the caller. Fails if the model cannot do a method that the options name.
absl::StatusOr<cli::Evaluation> Evaluate(const Model& model, const MemberSource& members,
                                         std::span<const TestCase> cases,
                                         const EvaluationOptions& options,
                                         const ProgressSink& progress = IgnoreProgress);

}  // namespace potluck
