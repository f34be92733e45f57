// Measures of the top `n` of a list. A tied item earns the mean over the ranks that it might have,
// so a constant scorer does exactly as well as chance. `n` is at most the depth of the trial.

#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/eval/estimate.h"
#include "core/eval/trial.h"

namespace potluck {

using Metric = Tally (*)(const CaseResult& result, std::size_t n);

// Per event: 1 if its item is in the top n.
Tally Hits(const CaseResult& result, std::size_t n);

// Per event: 1 / rank, or 0 below n.
Tally ReciprocalRank(const CaseResult& result, std::size_t n);

// Per case: Σ 1 / log2(1 + rank) over its distinct items in the top n, over the most possible.
Tally Ndcg(const CaseResult& result, std::size_t n);

// Per case: its distinct items in the top n, over the lesser of their number and n.
Tally Recall(const CaseResult& result, std::size_t n);

// Per case: its distinct items in the top n, over n.
Tally Precision(const CaseResult& result, std::size_t n);

// Per member who went on to like something: 1 if none of it is in the top n as served.
Tally MembersWithoutHit(const CaseResult& result, std::size_t n);

// Per case: the lowest of its members' recalls over the highest, or 0 if nobody has a hit.
Tally RecallBalance(const CaseResult& result, std::size_t n);

std::vector<Tally> Tallies(Metric metric, std::span<const CaseResult> results, std::size_t n);

Estimate Measure(Metric metric, std::span<const CaseResult> results, std::size_t n);

// The share of the model's available items that are in some top n.
double Coverage(const Model& model, std::span<const CaseResult> results, std::size_t n);

}  // namespace potluck
