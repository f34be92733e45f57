#include "core/train/leads.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <span>
#include <tuple>
#include <utility>

namespace potluck {
namespace {
float Env(const char* n, float d) {
  const char* v = getenv(n);
  return v ? atof(v) : d;
}
const std::size_t kNeighboursPerItem = Env("NB", 50);
const std::size_t kLeadsPerUser = Env("LEADS", 100);
const float kA = Env("SA", 0.5), kB = Env("SB", 0.5), kU = Env("SU", 0.5), kShrink = Env("SH", 2),
            kP = Env("SP", 0.5), kN = Env("SN", 0.5);
const float kFU = Env("FU", 0.5), kFG = Env("FG", 0.5), kFP = Env("FP", 0.5), kFN = Env("FN", 0.5);

// Bounds the work that one very active user, or one huge group, can cause.
constexpr std::size_t kMostFollowed = 500;

// Calls `consume` with all of `values` or, if they are too many, an even selection.
template <typename T, typename Consume>
void ForSome(std::span<const T> values, const Consume& consume) {
  const std::size_t stride = values.size() / kMostFollowed + 1;
  for (std::size_t index = 0; index < values.size(); index += stride) consume(values[index]);
}

// Sums positive amounts by index, in time that depends only on how many are added.
template <typename Index>
class Votes {
 public:
  struct Total {
    Index index;
    float amount;
  };

  explicit Votes(std::size_t size) : amounts_(size) {}

  void Add(Index index, float amount) {
    if (amounts_[Ordinal(index)] == 0) voted_.push_back(index);
    amounts_[Ordinal(index)] += amount;
  }

  // The `most` highest totals, by index. Leaves no votes.
  std::vector<Total> TakeBest(std::size_t most) {
    totals_.clear();
    for (const Index index : voted_) {
      totals_.push_back({index, std::exchange(amounts_[Ordinal(index)], 0)});
    }
    voted_.clear();
    const auto end = totals_.begin() + static_cast<std::ptrdiff_t>(std::min(most, totals_.size()));
    std::ranges::nth_element(totals_, end, {}, [](const Total& total) {
      return std::tuple(-total.amount, total.index);
    });
    std::ranges::sort(totals_.begin(), end, {}, &Total::index);
    return {totals_.begin(), end};
  }

 private:
  std::vector<float> amounts_;
  std::vector<Index> voted_;
  std::vector<Total> totals_;
};

template <typename Index>
using Totals = std::vector<std::vector<typename Votes<Index>::Total>>;

// For each of `rows` rows, the `most` best among `size` indexes after `vote(row, votes)`.
template <typename Index, typename Vote>
Totals<Index> Elect(std::size_t rows, std::size_t size, std::size_t most, const Vote& vote) {
  Totals<Index> best(rows);
  tbb::enumerable_thread_specific<Votes<Index>> ballots(size);
  tbb::parallel_for(std::size_t{0}, rows, [&](std::size_t row) {
    Votes<Index>& votes = ballots.local();
    vote(row, votes);
    best[row] = votes.TakeBest(most);
  });
  return best;
}

LeadsByUser ToLeads(const Totals<ItemIndex>& totals, float power) {
  LeadsByUser leads(totals.size());
  for (std::size_t user = 0; user < totals.size(); ++user) {
    leads[user].reserve(totals[user].size());
    for (const auto& [item, amount] : totals[user])
      leads[user].push_back({item, std::pow(amount, power)});
  }
  return leads;
}

Totals<ItemIndex> NeighboursOfItems(const TrainingSet& data) {
  const std::size_t items = data.tables.catalogue.size();
  std::vector<std::vector<UserIndex>> fans(items);
  for (std::size_t user = 0; user < data.likes.size(); ++user) {
    for (const Like& like : data.likes[user]) {
      fans[Ordinal(like.item)].push_back(static_cast<UserIndex>(user));
    }
  }
  std::vector<float> damping(items);
  for (std::size_t item = 0; item < items; ++item) {
    damping[item] = std::pow(static_cast<float>(fans[item].size()) + kShrink, -kB);
  }
  return Elect<ItemIndex>(items, items, kNeighboursPerItem, [&](std::size_t item, auto& votes) {
    const float own = std::pow(static_cast<float>(fans[item].size()) + kShrink, -kA);
    for (const UserIndex fan : fans[item]) {
      const std::span<const Like> likes = data.likes[Ordinal(fan)];
      const float voice = own * std::pow(static_cast<float>(likes.size()), -kU);
      ForSome(likes, [&](const Like& like) {
        if (Ordinal(like.item) != item) votes.Add(like.item, voice * damping[Ordinal(like.item)]);
      });
    }
  });
}

Totals<UserIndex> CirclesOfUsers(const TrainingSet& data) {
  const Dataset& tables = data.tables;
  const std::size_t users = tables.users.size();
  std::vector<std::vector<GroupIndex>> outings(users);
  for (const Outing& outing : tables.outings) {
    for (const UserIndex user : tables.MembersOf(outing)) {
      outings[Ordinal(user)].push_back(outing.group);
    }
  }
  return Elect<UserIndex>(users, users, 100, [&](std::size_t user, auto& votes) {
    for (const UserIndex other : data.friends[user]) votes.Add(other, 1);
    for (const GroupIndex group : outings[user]) {
      const std::span<const UserIndex> members = tables.groups[Ordinal(group)];
      const float closeness = std::pow(static_cast<float>(members.size() - 1), -kFG);
      ForSome(members, [&](UserIndex other) {
        if (Ordinal(other) != user) votes.Add(other, closeness);
      });
    }
  });
}

}  // namespace

LeadsByUser SimilarItems(const TrainingSet& data) {
  const Totals<ItemIndex> neighbours = NeighboursOfItems(data);
  return ToLeads(
      Elect<ItemIndex>(data.likes.size(), neighbours.size(), kLeadsPerUser,
                       [&](std::size_t user, auto& votes) {
                         const float scale =
                             std::pow(static_cast<float>(data.likes[user].size()), -kN);
                         for (const Like& like : data.likes[user]) {
                           const float voice = scale * std::log1p(like.visits);
                           for (const auto& [item, similarity] : neighbours[Ordinal(like.item)]) {
                             votes.Add(item, voice * similarity);
                           }
                         }
                       }),
      kP);
}

LeadsByUser FriendsItems(const TrainingSet& data) {
  const Totals<UserIndex> circles = CirclesOfUsers(data);
  return ToLeads(
      Elect<ItemIndex>(circles.size(), data.tables.catalogue.size(), kLeadsPerUser,
                       [&](std::size_t user, auto& votes) {
                         float total = 0;
                         for (const auto& other : circles[user]) total += other.amount;
                         for (const auto& [other, closeness] : circles[user]) {
                           const std::span<const Like> likes = data.likes[Ordinal(other)];
                           const float voice = closeness * std::pow(total, -kFN) *
                                               std::pow(static_cast<float>(likes.size()), -kFU);
                           ForSome(likes, [&](const Like& like) {
                             votes.Add(like.item, voice * std::log1p(like.visits));
                           });
                         }
                       }),
      kFP);
}

}  // namespace potluck
