// CAGR and the methods that it is compared with, each as a scorer of groups.

#pragma once

#include "absl/status/statusor.h"
#include "core/data/progress.h"
#include "core/study/cagr_protocol.h"
#include "core/train/cagr/trainer.h"

namespace potluck {

// Both fail if training does, or if it learns from no outing.
absl::StatusOr<GroupScorer> TrainCagrScorer(const TrainingSet& data, const CagrOptions& options,
                                            const ProgressSink& progress);
absl::StatusOr<GroupScorer> TrainSigrScorer(const TrainingSet& data, const CagrOptions& options,
                                            const ProgressSink& progress);

enum class FixedRule { kAverage, kLeastMisery, kMostPleasure };

// Applies the rule to the members' own raw scores. `model` must outlive the scorer.
GroupScorer FixedRuleScorer(const CagrModel& model, FixedRule rule);

// The sum over the members of log(1 + visits). `data` must outlive the scorer.
GroupScorer MembersVisitsScorer(const TrainingSet& data);

// The number of users who like the item.
GroupScorer PopularityScorer(const TrainingSet& data);

}  // namespace potluck
