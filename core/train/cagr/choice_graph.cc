#include "core/train/cagr/choice_graph.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/model/query_builder.h"

namespace potluck {
namespace {

float WeightOfVisit(Time time, const TrainingSet& data, const CagrOptions& options) {
  return 1 + options.recency_boost * Recency(time, data.end_time);
}

}  // namespace

void ChoiceGraph::Add(std::span<const Like> likes, double visit_power) {
  double total = 0;
  for (const Like& like : likes) {
    const double weight = std::pow(like.weight, visit_power);
    items_.Add(like.item);
    edge_weights_.Add(weight);
    total += weight;
  }
  items_.Close();
  chooser_weights_.Add(total);
}

double ChoiceGraph::WeightOf(std::size_t chooser, ItemIndex item) const {
  const std::span items = ItemsOf(chooser);
  const auto found = std::ranges::lower_bound(items, item);
  if (found == items.end() || *found != item) return 0;
  return EdgesOf(chooser).WeightOf(found - items.begin());
}

ChoiceGraph UserChoices(const TrainingSet& data, const CagrOptions& options) {
  ChoiceGraph graph;
  for (std::size_t user = 0; user < data.likes.size(); ++user) {
    std::vector<Like> likes = data.likes[user];
    for (Like& like : likes) {
      const std::span<const Visit> visits = VisitsTo(data.histories[user], like.item);
      float boosted = 0;
      for (const Visit& visit : visits) {
        boosted += static_cast<float>(visit.count) * WeightOfVisit(visit.time, data, options);
      }
      like.weight *= boosted / TotalCount(visits);
    }
    graph.Add(likes, options.visit_power);
  }
  return graph;
}

ChoiceGraph GroupChoices(const TrainingSet& data, const CagrOptions& options) {
  std::vector<std::vector<Like>> by_group(data.tables.groups.size());
  for (const Outing& outing : data.tables.outings) {
    const auto likes_it = [&](UserIndex member) { return Likes(data, member, outing.item); };
    if (!std::ranges::all_of(data.tables.MembersOf(outing), likes_it)) continue;
    std::vector<Like>& likes = by_group[Ordinal(outing.group)];
    if (likes.empty() || likes.back().item != outing.item) likes.push_back({.item = outing.item});
    likes.back().weight += WeightOfVisit(outing.time, data, options);
  }
  ChoiceGraph graph;
  for (const std::vector<Like>& likes : by_group) graph.Add(likes, options.visit_power);
  return graph;
}

bool Likes(const TrainingSet& data, UserIndex user, ItemIndex item) {
  return std::ranges::binary_search(data.likes[Ordinal(user)], item, {}, &Like::item);
}

}  // namespace potluck
