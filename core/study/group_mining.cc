#include "core/study/group_mining.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/data/random.h"
#include "core/model/kernels.h"
#include "core/study/cosine_kmeans.h"
#include "core/study/nmf.h"

namespace potluck {
namespace {

constexpr std::size_t kMostDefaultClusters = 100;

// The NMF's penalty suits ratings that go up to this.
constexpr float kTopRating = 5;

using Clusters = std::vector<std::vector<std::size_t>>;

// A row for each user who has an entry.
struct Preferences {
  bool rated = false;
  std::vector<UserIndex> users;
  SparseMatrix matrix;
};

bool IsMostlyRated(const TrainingSet& data) {
  std::ptrdiff_t balance = 0;
  for (const History& history : data.histories) {
    ForEachItem(history, [&](ItemIndex /*item*/, std::span<const Visit> visits) {
      balance += LatestRated(visits) != nullptr ? 1 : -1;
    });
  }
  return balance > 0;
}

// From 0, or a little above, to kTopRating.
float Rescaled(float rating, RatingScale scale) {
  const float bottom = std::min(scale.lowest, 0.0F);
  return scale.highest > bottom ? kTopRating * (rating - bottom) / (scale.highest - bottom) : 0;
}

Preferences PreferencesOf(const TrainingSet& data) {
  Preferences preferences{.rated = IsMostlyRated(data),
                          .matrix = {.columns = data.tables.catalogue.size()}};
  for (std::size_t user = 0; user < data.histories.size(); ++user) {
    std::vector<SparseEntry> row;
    ForEachItem(data.histories[user], [&](ItemIndex item, std::span<const Visit> visits) {
      const auto column = static_cast<std::uint32_t>(item);
      if (!preferences.rated) {
        row.push_back({column, std::log1p(TotalCount(visits))});
      } else if (const Visit* latest = LatestRated(visits)) {
        row.push_back({column, Rescaled(latest->rating, *data.scale)});
      }
    });
    if (row.empty()) continue;
    preferences.users.push_back(static_cast<UserIndex>(user));
    preferences.matrix.rows.push_back(std::move(row));
  }
  return preferences;
}

// The given entries where there are any, and the predicted ones elsewhere.
Points FilledRows(SparseMatrix given, Factorisation factors) {
  for (std::size_t row = 0; row < given.rows.size(); ++row) {
    for (SparseEntry& entry : given.rows[row]) {
      entry.value -= InnerProduct(factors.rows.Row(row), factors.columns.Row(entry.column));
    }
  }
  return {std::move(factors.rows), std::move(factors.columns), std::move(given)};
}

Clusters ClusterUsers(const Preferences& preferences, const MiningOptions& options) {
  const std::size_t users = preferences.users.size();
  if (options.method == Mining::kRandom) {
    Clusters everyone = {std::vector<std::size_t>(users)};
    std::ranges::iota(everyone.front(), 0);
    return everyone;
  }
  Factorisation factors = FactoriseNonNegative(
      preferences.matrix,
      {.seed = options.seed, .factors = options.factors, .missing_is_zero = !preferences.rated});
  const Points points = options.method == Mining::kNmf
                            ? DensePoints(std::move(factors.rows))
                            : FilledRows(preferences.matrix, std::move(factors));
  const std::size_t wanted = options.clusters.value_or(std::min(
      static_cast<std::size_t>(std::sqrt(static_cast<double>(users) / 2)), kMostDefaultClusters));
  return ClusterByCosine(points, std::clamp<std::size_t>(wanted, 1, users / options.size),
                         options.seed);
}

}  // namespace

absl::StatusOr<std::vector<std::vector<UserIndex>>> MineGroups(const TrainingSet& data,
                                                               const MiningOptions& options) {
  const Preferences preferences = PreferencesOf(data);
  if (preferences.users.size() < options.size) {
    return absl::FailedPreconditionError(absl::StrCat(
        "a group of ", options.size, " needs as many users with ",
        preferences.rated ? "ratings" : "events", ", but the data has ", preferences.users.size()));
  }
  Clusters clusters = ClusterUsers(preferences, options);

  // One ticket for each user who can be in a group, so that all are equally likely to be.
  std::vector<std::vector<std::size_t>*> tickets;
  for (std::vector<std::size_t>& cluster : clusters) {
    if (cluster.size() >= options.size) tickets.insert(tickets.end(), cluster.size(), &cluster);
  }
  Random random(options.seed, /*stream=*/1);
  std::vector<std::vector<UserIndex>> groups(options.count);
  for (std::vector<UserIndex>& group : groups) {
    std::vector<std::size_t>& cluster = *tickets[random.Below(tickets.size())];
    for (std::size_t drawn = 0; drawn < options.size; ++drawn) {
      std::swap(cluster[drawn], cluster[drawn + random.Below(cluster.size() - drawn)]);
      group.push_back(preferences.users[cluster[drawn]]);
    }
    std::ranges::sort(group);
  }
  return groups;
}

}  // namespace potluck
