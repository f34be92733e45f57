// Why each item of a list has its score.

#pragma once

#include <span>
#include <vector>

#include "core/engine/plan.h"
#include "core/search/top_n.h"

namespace potluck {

// One explanation for each entry of the plan's `list`.
std::vector<v1::Explanation> Explain(const Model& model, const Plan& plan,
                                     std::span<const ScoredItem> list);

}  // namespace potluck
