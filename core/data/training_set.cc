#include "core/data/training_set.h"

#include <algorithm>
#include <utility>

namespace potluck {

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
  set.likes.reserve(set.histories.size());
  for (const History& history : set.histories) {
    std::vector<Like>& likes = set.likes.emplace_back();
    ForEachItem(history, [&](ItemIndex item, std::span<const Visit> visits) {
      if (IsLiked(visits, set.liked_from)) likes.push_back({item, TotalCount(visits)});
      set.end_time = std::max(set.end_time, visits.back().time);
    });
  }
  set.friends = FriendsByUser(set.tables);
  return set;
}

}  // namespace potluck
