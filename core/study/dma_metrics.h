// DMA's two measures (Jia et al. 2021, section 5.2). Both use true ratings alone: an item that a
// member has not rated says nothing about that member.

#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>

#include "core/search/top_n.h"

namespace potluck {

using TrueRatings = std::map<ItemIndex, float>;

// Σ rating / log2(1 + rank) over the first `n` items of `ranking` that the member has rated, over
// the same for the best order of those that they rated. Ratings count from `zero`, which none is
// below. Absent if the member rated fewer than two of the items, since then every order is the
// best.
std::optional<double> MemberNdcg(std::span<const ScoredItem> ranking, const TrueRatings& member,
                                 std::size_t n, float zero);

// 2TP / (2TP + FP + FN) over the items of `list` that some member has rated, whose scores are
// predicted group ratings. An item is truly liked if all its ratings are above `threshold`, and
// predicted to be if its score is. Absent if no item is either.
std::optional<double> FMeasure(std::span<const ScoredItem> list,
                               std::span<const TrueRatings> members, float threshold);

}  // namespace potluck
