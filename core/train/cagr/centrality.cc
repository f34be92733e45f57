#include "core/train/cagr/centrality.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/data/parallel.h"
#include "core/data/random.h"

namespace potluck {
namespace {

using Scores = std::vector<double>;

// Each user's sum of their friends' values.
Scores SumOverFriends(const SocialGraph& graph, const Scores& values) {
  Scores sums(graph.size());
  ParallelForStretches(graph.size(), 4096, [&](std::size_t first, std::size_t end) {
    for (std::size_t user = first; user < end; ++user) {
      double sum = 0;
      for (const UserIndex other : graph[user]) sum += values[Ordinal(other)];
      sums[user] = sum;
    }
  });
  return sums;
}

// Applies `step` to equal scores until they settle.
template <typename Step>
Scores FixedPoint(std::size_t size, const Step& step) {
  constexpr int kMostRounds = 200;
  constexpr double kTolerance = 1e-7;
  Scores scores(size, 1 / static_cast<double>(size));
  for (int round = 0; round < kMostRounds; ++round) {
    const Scores previous = std::exchange(scores, step(scores));
    double change = 0;
    for (std::size_t user = 0; user < size; ++user) {
      change += std::abs(scores[user] - previous[user]);
    }
    if (change <= kTolerance * std::accumulate(scores.begin(), scores.end(), 0.0)) break;
  }
  return scores;
}

Scores PageRank(const SocialGraph& graph) {
  constexpr double kDamping = 0.85;
  return FixedPoint(graph.size(), [&](Scores shares) {
    double stranded = 0;  // The rank of users without friends, which goes to everyone.
    for (std::size_t user = 0; user < graph.size(); ++user) {
      if (graph[user].empty()) {
        stranded += shares[user];
      } else {
        shares[user] /= static_cast<double>(graph[user].size());
      }
    }
    const double base = (1 - kDamping + kDamping * stranded) / static_cast<double>(graph.size());
    Scores ranks = SumOverFriends(graph, shares);
    for (double& rank : ranks) rank = base + kDamping * rank;
    return ranks;
  });
}

Scores Eigenvector(const SocialGraph& graph) {
  return FixedPoint(graph.size(), [&](const Scores& scores) {
    // Keeping each user's own score stops the iteration from swinging on a bipartite graph.
    Scores next = SumOverFriends(graph, scores);
    for (std::size_t user = 0; user < graph.size(); ++user) next[user] += scores[user];
    const double length =
        std::sqrt(std::inner_product(next.begin(), next.end(), next.begin(), 0.0));
    for (double& score : next) score /= length;
    return next;
  });
}

// Sums closeness and betweenness over the shortest paths from some sources (Brandes 2001).
class PathCounter {
 public:
  explicit PathCounter(const SocialGraph& graph)
      : graph_(graph), closeness_(graph.size()), betweenness_(graph.size()) {}

  void AddSource(std::size_t source) {
    Explore(source);
    // A user's credit is (1 + dependency) / paths. It is published a whole level at a time, so
    // that summing over all friends picks out those one step further from the source.
    Scores credits(graph_.size());
    Scores level_credits;
    for (std::size_t distance = levels_.size() - 1; distance > 0; --distance) {
      level_credits.clear();
      for (const std::size_t user : levels_[distance]) {
        double onward = 0;
        for (const UserIndex other : graph_[user]) onward += credits[Ordinal(other)];
        betweenness_[user] += paths_[user] * onward;
        closeness_[user] += 1 / static_cast<double>(distance);
        level_credits.push_back(1 / paths_[user] + onward);
      }
      for (std::size_t i = 0; i < level_credits.size(); ++i) {
        credits[levels_[distance][i]] = level_credits[i];
      }
    }
  }

  const Scores& closeness() const { return closeness_; }
  const Scores& betweenness() const { return betweenness_; }

 private:
  // Breadth-first search, counting the shortest paths to each user.
  void Explore(std::size_t source) {
    // Counts grow exponentially on a long lattice; the cap keeps them finite.
    constexpr double kMostPaths = 1e200;
    Scores arriving(graph_.size());
    paths_.assign(graph_.size(), 0);
    paths_[source] = arriving[source] = 1;
    levels_ = {};
    for (std::vector<std::size_t> level = {source}, next; !level.empty();
         level = std::exchange(next, {})) {
      for (const std::size_t user : level) {
        levels_.Add(user);
        const double paths = paths_[user];
        for (const UserIndex other : graph_[user]) {
          if (arriving[Ordinal(other)] == 0) next.push_back(Ordinal(other));
          arriving[Ordinal(other)] += paths;
        }
      }
      levels_.Close();
      for (const std::size_t user : next) paths_[user] = std::min(arriving[user], kMostPaths);
    }
  }

  const SocialGraph& graph_;
  Lists<std::size_t> levels_;  // The users at each distance from the source.
  Scores paths_;
  Scores closeness_;
  Scores betweenness_;
};

// Closeness, then betweenness.
std::pair<Scores, Scores> PathCentralities(const SocialGraph& graph, std::uint64_t seed,
                                           std::size_t most_sources) {
  std::vector<std::size_t> sources;
  for (std::size_t user = 0; user < graph.size(); ++user) {
    if (!graph[user].empty()) sources.push_back(user);
  }
  const double scale =
      std::max(1.0, static_cast<double>(sources.size()) / static_cast<double>(most_sources));
  Random(seed).Shuffle(std::span(sources));
  sources.resize(std::min(sources.size(), most_sources));

  constexpr std::size_t kParts = 8;  // Fixed, so that the sums do not depend on the threads.
  std::vector<PathCounter> counters(kParts, PathCounter(graph));
  ParallelFor(kParts, [&](std::size_t part) {
    for (std::size_t i = part; i < sources.size(); i += kParts) {
      counters[part].AddSource(sources[i]);
    }
  });

  Scores closeness(graph.size());
  Scores betweenness(graph.size());
  for (const PathCounter& counter : counters) {
    for (std::size_t user = 0; user < graph.size(); ++user) {
      closeness[user] += scale * counter.closeness()[user];
      betweenness[user] += scale * counter.betweenness()[user] / 2;  // Each pair has two ends.
    }
  }
  return {std::move(closeness), std::move(betweenness)};
}

}  // namespace

SocialGraph MakeSocialGraph(std::size_t user_count, std::span<const Friendship> friendships) {
  std::vector<std::vector<UserIndex>> friends(user_count);
  for (const auto [first, second] : friendships) {
    friends[Ordinal(first)].push_back(second);
    friends[Ordinal(second)].push_back(first);
  }
  SocialGraph graph;
  for (const std::vector<UserIndex>& list : friends) {
    for (const UserIndex other : list) graph.Add(other);
    graph.Close();
  }
  return graph;
}

Centralities MeasureCentralities(const SocialGraph& graph, std::uint64_t seed,
                                 std::size_t sources) {
  auto [closeness, betweenness] = PathCentralities(graph, seed, sources);
  return {PageRank(graph), Eigenvector(graph), std::move(closeness), std::move(betweenness)};
}

}  // namespace potluck
