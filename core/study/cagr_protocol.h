// How the CAGR paper measures a model (Yin et al., section 5.3).

#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/data/test_event.h"
#include "core/data/training_set.h"
#include "core/eval/trial.h"

namespace potluck {

// A group's held-out outings.
struct HeldOutGroup {
  std::vector<UserIndex> members;               // Those whom training knows; maybe none.
  std::vector<std::optional<ItemIndex>> items;  // One for each outing; empty if unknown.
  std::vector<ItemIndex> had;                   // What this very group had in training; sorted.
};

struct CagrStudyData {
  TrainingSet train;
  std::vector<HeldOutGroup> test;
};

// Holds out the outings of `test` or, without one, a fifth of those in `tables`: the newest, if
// they are dated. With `on_validation` those are set aside unused, and a tenth of the rest is held
// out in their place. Tables without outings get them by the paper's rule. Fails if no outing is
// left to train or to test on.
absl::StatusOr<CagrStudyData> SplitOutings(Dataset tables, std::optional<TestSet> test,
                                           bool on_validation, std::uint64_t seed);

// The score of every item for one or more members. It is called from many threads.
using GroupScorer = std::function<std::vector<float>(std::span<const UserIndex> members)>;

// For each held-out group, where each of its items stands among those that the group has not had.
// An unknown item, or a group of strangers, is a miss.
std::vector<CaseResult> RankOutings(const CagrStudyData& data, const GroupScorer& scorer);

}  // namespace potluck
