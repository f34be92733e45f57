#include "core/train/similar_items.h"

#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <tuple>
#include <utility>

#include "core/data/parallel.h"

namespace potluck {
namespace {

constexpr std::size_t kNeighboursPerItem = 50;
constexpr std::size_t kLeadsPerUser = 100;
constexpr float kUnseenFans = 2;  // Keeps two items with one fan from being perfect neighbours.

// Bounds the work that one very active user can cause.
constexpr std::size_t kMostFollowed = 500;

// Sums positive amounts by item, in time that depends only on how many are added.
class Votes {
 public:
  explicit Votes(std::size_t items) : amounts_(items) {}

  void Add(ItemIndex item, float amount) {
    if (amounts_[Ordinal(item)] == 0) totals_.push_back({.item = item});
    amounts_[Ordinal(item)] += amount;
  }

  // The `most` highest totals, by item. Leaves no votes.
  std::vector<Lead> TakeBest(std::size_t most) {
    for (Lead& total : totals_) total.strength = std::exchange(amounts_[Ordinal(total.item)], 0);
    const auto end = totals_.begin() + static_cast<std::ptrdiff_t>(std::min(most, totals_.size()));
    std::ranges::nth_element(totals_, end, {}, [](const Lead& total) {
      return std::tuple(-total.strength, total.item);
    });
    std::vector<Lead> best(totals_.begin(), end);
    std::ranges::sort(best, {}, &Lead::item);
    totals_.clear();
    return best;
  }

 private:
  std::vector<float> amounts_;
  std::vector<Lead> totals_;
};

// For each of `rows` rows, the `most` best of `items` items after `vote(row, votes)`.
template <typename Vote>
std::vector<std::vector<Lead>> Elect(std::size_t rows, std::size_t items, std::size_t most,
                                     const Vote& vote) {
  std::vector<std::vector<Lead>> best(rows);
  tbb::enumerable_thread_specific<Votes> ballots(items);
  ParallelFor(rows, [&](std::size_t row) {
    Votes& votes = ballots.local();
    vote(row, votes);
    best[row] = votes.TakeBest(most);
  });
  return best;
}

// Cosine similarity over fans, each of whom has one voice to share among all that they like.
std::vector<std::vector<Lead>> NeighboursOfItems(const TrainingSet& data) {
  const std::size_t items = data.tables.catalogue.size();
  std::vector<std::vector<UserIndex>> fans(items);
  for (std::size_t user = 0; user < data.likes.size(); ++user) {
    for (const Like& like : data.likes[user]) {
      fans[Ordinal(like.item)].push_back(static_cast<UserIndex>(user));
    }
  }
  std::vector<float> damping(items);
  for (std::size_t item = 0; item < items; ++item) {
    damping[item] = 1 / std::sqrt(static_cast<float>(fans[item].size()) + kUnseenFans);
  }
  return Elect(items, items, kNeighboursPerItem, [&](std::size_t item, Votes& votes) {
    for (const UserIndex fan : fans[item]) {
      const std::span<const Like> likes = data.likes[Ordinal(fan)];
      const float voice = damping[item] / static_cast<float>(likes.size());
      const std::size_t stride = likes.size() / kMostFollowed + 1;
      for (std::size_t index = item % stride; index < likes.size(); index += stride) {
        const ItemIndex other = likes[index].item;
        if (Ordinal(other) != item) votes.Add(other, voice * damping[Ordinal(other)]);
      }
    }
  });
}

}  // namespace

LeadsByUser SimilarItems(const TrainingSet& data) {
  const std::vector<std::vector<Lead>> neighbours = NeighboursOfItems(data);
  LeadsByUser leads = Elect(
      data.likes.size(), neighbours.size(), kLeadsPerUser, [&](std::size_t user, Votes& votes) {
        const float scale = 1 / std::sqrt(static_cast<float>(data.likes[user].size()));
        for (const Like& like : data.likes[user]) {
          const float voice = scale * std::log1p(like.weight);
          for (const auto& [item, similarity] : neighbours[Ordinal(like.item)]) {
            votes.Add(item, voice * similarity);
          }
        }
      });
  // The root makes an item that suits several members beat one that suits a single member well.
  for (std::vector<Lead>& own : leads) {
    for (Lead& lead : own) lead.strength = std::sqrt(lead.strength);
  }
  return leads;
}

}  // namespace potluck
