#include "core/engine/fair.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/data/status.h"
#include "core/engine/member_queries.h"
#include "core/model/query_builder.h"

namespace potluck {
namespace {

// How far past `limit` each member's own list goes, so that shared second choices are found.
constexpr std::size_t kExtraDepth = 40;

using UtilitiesByItem = absl::flat_hash_map<ItemIndex, std::vector<Utility>>;

double TotalOf(std::span<const Utility> utilities) {
  double total = 0;
  for (const Utility& utility : utilities) total += utility.amount;
  return total;
}

// A member's best item is worth 1 to them, and worth falls with the score to 0 at the end of
// their list. That makes utilities comparable whatever the scorer.
void AddUtilities(std::size_t member, std::span<const ScoredItem> best,
                  UtilitiesByItem& utilities) {
  for (const ScoredItem& entry : best) {
    const double range = best.front().score - best.back().score;
    const double amount = range > 0 ? (entry.score - best.back().score) / range : 0;
    utilities[entry.item].push_back({member, amount});
  }
}

}  // namespace

std::vector<std::size_t> PickFairly(std::span<const std::vector<Utility>> pool,
                                    std::span<const double> weights, std::size_t limit) {
  std::vector<double> given(weights.size());
  double total_given = 0;
  const auto gain_of = [&](std::span<const Utility> utilities) {
    const double total = total_given + TotalOf(utilities);
    double gain = 0;
    for (const Utility& utility : utilities) {
      const double owed = weights[utility.member] * total - given[utility.member];
      gain += std::clamp(owed, 0.0, utility.amount);
    }
    return gain;
  };

  std::vector<std::size_t> picks;
  std::vector<bool> picked(pool.size());
  while (picks.size() < std::min(limit, pool.size())) {
    std::size_t best = 0;
    double best_gain = -1;
    for (std::size_t entry = 0; entry < pool.size(); ++entry) {
      if (picked[entry]) continue;
      if (const double gain = gain_of(pool[entry]); gain > best_gain) {
        best = entry;
        best_gain = gain;
      }
    }
    picks.push_back(best);
    picked[best] = true;
    for (const Utility& utility : pool[best]) given[utility.member] += utility.amount;
    total_given += TotalOf(pool[best]);
  }
  return picks;
}

absl::StatusOr<std::vector<ScoredItem>> FairList(const Model& model, const Plan& plan,
                                                 Deadline deadline) {
  std::vector<Query> queries = BuildMemberQueries(model, plan).queries;
  std::vector<double> weights;
  QueryBuilder mean_builder(model, plan.group, plan.weights);
  std::vector<Search> searches(queries.size());
  std::vector<SearchTask> tasks;
  for (std::size_t member = 0; member < queries.size(); ++member) {
    weights.push_back(plan.group.members[member].weight);
    mean_builder.Add(queries[member], static_cast<float>(weights.back()));
    searches[member].queries.push_back(std::move(queries[member]));
    const std::size_t depth = weights.back() == 0 ? 0 : plan.limit + kExtraDepth;
    tasks.push_back({&searches[member], &plan.allowed, depth});
  }
  POTLUCK_ASSIGN_OR_RETURN(const auto lists, TopNOfEach(model.items, tasks, deadline));
  UtilitiesByItem utilities;
  for (std::size_t member = 0; member < lists.size(); ++member) {
    AddUtilities(member, lists[member], utilities);
  }

  // In order of the mean score, which thereby breaks ties.
  const Query mean = mean_builder.Build(plan.allowed);
  std::vector<ScoredItem> items;
  items.reserve(utilities.size());
  for (const auto& entry : utilities) {
    items.push_back({entry.first, Score(model.items, mean, entry.first)});
  }
  std::ranges::sort(items, {}, [](ScoredItem one) { return std::pair(-one.score, one.item); });
  std::vector<std::vector<Utility>> pool;
  pool.reserve(items.size());
  for (const ScoredItem& entry : items) pool.push_back(std::move(utilities[entry.item]));

  std::vector<ScoredItem> list;
  for (const std::size_t pick : PickFairly(pool, weights, plan.limit)) list.push_back(items[pick]);
  return list;
}

}  // namespace potluck
