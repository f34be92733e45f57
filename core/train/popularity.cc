#include "core/train/popularity.h"

#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/model/model.h"
#include "core/model/query_builder.h"

namespace potluck {
namespace {

// A share is drawn toward what is expected of it, as if this much evidence spoke for that.
constexpr double kPriorVisitsOfTag = 200;
constexpr double kPriorOutingsOfItem = 20;

struct Footfall {
  double visits = 0;
  double in_company = 0;

  void Add(const Footfall& more) {
    visits += more.visits;
    in_company += more.in_company;
  }

  double Share(double expected, double prior_visits) const {
    return (in_company + expected * prior_visits) / (visits + prior_visits);
  }
};

// People go to the office alone and to karaoke together. Outings are scarce, so an item's tags say
// what to expect of it.
void SetOutingShares(const Catalogue& catalogue, std::span<const Footfall> by_item,
                     std::span<float> log_ratios) {
  const auto tags_of = [&](std::size_t item) -> const std::vector<std::string>& {
    return catalogue.tags(static_cast<ItemIndex>(item));
  };
  Footfall all;
  absl::flat_hash_map<absl::string_view, Footfall> by_tag;
  for (std::size_t item = 0; item < by_item.size(); ++item) {
    all.Add(by_item[item]);
    for (const std::string& tag : tags_of(item)) by_tag[tag].Add(by_item[item]);
  }
  if (all.in_company == 0 || all.in_company == all.visits) return;
  const double usual = all.in_company / all.visits;
  for (std::size_t item = 0; item < by_item.size(); ++item) {
    double expected = tags_of(item).empty() ? usual : 0;
    for (const std::string& tag : tags_of(item)) {
      expected +=
          by_tag[tag].Share(usual, kPriorVisitsOfTag) / static_cast<double>(tags_of(item).size());
    }
    const double share = by_item[item].Share(expected, kPriorOutingsOfItem / usual);
    log_ratios[item] = static_cast<float>(std::log(share / usual));
  }
}

}  // namespace

void SetPopularity(const TrainingSet& data, Matrix& biases) {
  const std::span<float> fans = biases.Row(Ordinal(Bias::kPopularity));
  const std::span<float> recent_fans = biases.Row(Ordinal(Bias::kRecentPopularity));
  std::vector<Footfall> footfall(fans.size());
  for (const History& history : data.histories) {
    ForEachItem(history, [&](ItemIndex item, std::span<const Visit> visits) {
      if (!IsLiked(visits, data.liked_from)) return;
      fans[Ordinal(item)] += 1;
      recent_fans[Ordinal(item)] += Recency(visits.back().time, data.end_time);
      for (const Visit& visit : visits) {
        const double count = visit.count;
        footfall[Ordinal(item)].Add({count, visit.party == Party::kAlone ? 0 : count});
      }
    });
  }
  for (const std::span<float> counts : {fans, recent_fans}) {
    for (float& count : counts) count = std::log1p(count);
  }
  SetOutingShares(data.tables.catalogue, footfall, biases.Row(Ordinal(Bias::kOutingShare)));
}

}  // namespace potluck
