#include "core/data/training_set.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace potluck {
namespace {

// How much more a like weighs with the highest rating than with the lowest that is a positive.
constexpr float kRatingLeverage = 16;

// What a rating multiplies a like's weight by: 1 for the typical positive, and for no rating.
class Enthusiasm {
 public:
  explicit Enthusiasm(const TrainingSet& set) {
    double sum = 0;
    double positives = 0;
    for (const Interaction& row : set.tables.interactions) {
      if (!(row.rating >= set.liked_from)) continue;
      sum += row.rating;
      ++positives;
    }
    if (positives == 0) return;
    typical_ = static_cast<float>(sum / positives);
    range_ = set.scale->highest - set.liked_from;
  }

  float Of(const Visit* rated) const {
    if (rated == nullptr || range_ == 0) return 1;
    return std::pow(kRatingLeverage, (rated->rating - typical_) / range_);
  }

 private:
  float typical_ = 0;
  float range_ = 0;
};

}  // namespace

std::optional<RatingScale> ScaleOf(std::span<const Interaction> interactions) {
  std::optional<RatingScale> scale;
  for (const Interaction& row : interactions) {
    if (!IsRated(row.rating)) continue;
    if (!scale) scale = {.lowest = 1, .highest = row.rating};
    scale->lowest = std::min(scale->lowest, row.rating);
    scale->highest = std::max(scale->highest, row.rating);
  }
  return scale;
}

TrainingSet MakeTrainingSet(Dataset tables, std::optional<float> liked_from) {
  TrainingSet set{.tables = std::move(tables)};
  set.scale = ScaleOf(set.tables.interactions);
  set.liked_from = liked_from.value_or(set.scale.value_or(RatingScale{}).Midpoint());
  set.histories = BuildHistories(set.tables);
  const Enthusiasm enthusiasm(set);
  set.likes.reserve(set.histories.size());
  for (const History& history : set.histories) {
    std::vector<Like>& likes = set.likes.emplace_back();
    ForEachItem(history, [&](ItemIndex item, std::span<const Visit> visits) {
      if (IsLiked(visits, set.liked_from)) {
        likes.push_back({item, TotalCount(visits) * enthusiasm.Of(LatestRated(visits))});
      }
      set.end_time = std::max(set.end_time, visits.back().time);
    });
    likes.shrink_to_fit();
  }
  set.friends = FriendsByUser(set.tables);
  return set;
}

}  // namespace potluck
