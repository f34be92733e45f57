#include "core/train/cagr/receptive_fields.h"

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

namespace potluck {
namespace {

// For each user and each centrality, their `count` most central friends in index order.
Lists<UserIndex> MostCentralFriends(const SocialGraph& graph, const Centralities& centralities,
                                    std::size_t count) {
  Lists<UserIndex> fields;
  std::vector<UserIndex> best;
  for (std::size_t user = 0; user < graph.size(); ++user) {
    best.resize(std::min(count, graph[user].size()));
    for (const std::vector<double>& scores : centralities) {
      // Degree breaks ties, which are the rule in a piece of the graph that no source reached.
      const auto standing = [&](UserIndex other) {
        return std::tuple(scores[Ordinal(other)], graph[Ordinal(other)].size(), other);
      };
      std::ranges::partial_sort_copy(graph[user], best, std::greater(), standing, standing);
      std::ranges::sort(best);
      for (const UserIndex other : best) fields.Add(other);
      fields.Close();
    }
  }
  return fields;
}

}  // namespace

ReceptiveFields::ReceptiveFields(const Dataset& tables, const CagrOptions& options)
    : neighbours_(options.neighbours) {
  if (options.convolution == CagrConvolution::kNone || tables.friendships.empty()) return;
  SocialGraph graph = MakeSocialGraph(tables.users.size(), tables.friendships);
  if (options.convolution == CagrConvolution::kGraphSage) {
    views_ = 1;
    candidates_ = std::move(graph);
  } else {
    views_ = kCentralityCount;
    candidates_ = MostCentralFriends(graph, MeasureCentralities(graph, options.seed), neighbours_);
  }
}

void ReceptiveFields::Choose(UserIndex user, std::size_t view, Random& random,
                             std::vector<UserIndex>& field) const {
  const std::span candidates = candidates_[Ordinal(user) * views_ + view];
  if (candidates.size() <= neighbours_) {
    field.assign(candidates.begin(), candidates.end());
    return;
  }
  field.resize(neighbours_);
  for (UserIndex& other : field) other = candidates[random.Below(candidates.size())];
}

}  // namespace potluck
