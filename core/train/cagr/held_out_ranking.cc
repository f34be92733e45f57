#include "core/train/cagr/held_out_ranking.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/data/parallel.h"
#include "core/model/kernels.h"

namespace potluck {
namespace {

constexpr std::size_t kMostEventsOfAKind = 2500;
constexpr std::size_t kMostRivals = 8192;

template <typename T>
std::vector<T> SampleOf(std::vector<T> values, std::size_t most, Random& random) {
  random.Shuffle(std::span(values));
  values.resize(std::min(values.size(), most));
  return values;
}

}  // namespace

HeldOutRanking::HeldOutRanking(const TrainingSet& data, std::span<const Interaction> interactions,
                               std::span<const Outing> outings, const ReceptiveFields& fields,
                               Random random) {
  const std::size_t item_count = data.tables.catalogue.size();
  for (std::size_t item = 0; item < item_count; ++item) {
    rivals_.push_back(static_cast<ItemIndex>(item));
  }
  rivals_ = SampleOf(std::move(rivals_), kMostRivals, random);
  std::ranges::sort(rivals_);
  if (item_count > kMostRivals) items_per_rival_ = static_cast<double>(item_count) / kMostRivals;

  ChoosersBuilder choosers(fields, random);
  for (const Outing& outing :
       SampleOf(std::vector(outings.begin(), outings.end()), kMostEventsOfAKind, random)) {
    choosers.AddGroup(data.tables.MembersOf(outing));
    AddTarget(data, data.tables.MembersOf(outing), outing.item);
  }
  std::vector<Interaction> usable;
  std::ranges::copy_if(interactions, std::back_inserter(usable), [&](const Interaction& event) {
    const bool liked = !IsRated(event.rating) || event.rating >= data.liked_from;
    return liked && !data.likes[Ordinal(event.user)].empty();
  });
  for (const Interaction& event : SampleOf(std::move(usable), kMostEventsOfAKind, random)) {
    choosers.AddIndividual(event.user);
    AddTarget(data, {&event.user, 1}, event.item);
  }
  choosers_ = std::move(choosers).Build();
}

void HeldOutRanking::AddTarget(const TrainingSet& data, std::span<const UserIndex> members,
                               ItemIndex item) {
  const auto excuse = [&](ItemIndex rival) {
    const auto found = std::ranges::lower_bound(rivals_, rival);
    if (found != rivals_.end() && *found == rival) excused_.Add(found - rivals_.begin());
  };
  const auto has_had_it = [&](UserIndex member) {
    return !VisitsTo(data.histories[Ordinal(member)], item).empty();
  };
  targets_.push_back(item);
  excuse(item);
  if (std::ranges::none_of(members, has_had_it)) {
    for (const UserIndex member : members) {
      ForEachItem(data.histories[Ordinal(member)], [&](ItemIndex seen, auto) { excuse(seen); });
    }
  }
  excused_.Close();
}

std::vector<double> HeldOutRanking::Gains(const CagrNetwork& network,
                                          const CagrParameters& parameters) const {
  const Matrix vectors = network.Encode(parameters, choosers_);
  const std::size_t width = vectors.columns();
  Matrix rival_columns(width, rivals_.size());
  std::vector<float> rival_biases;
  for (const ItemIndex rival : rivals_) {
    const std::span row = parameters.items.Row(Ordinal(rival));
    for (std::size_t i = 0; i < width; ++i) rival_columns.Row(i)[rival_biases.size()] = row[i];
    rival_biases.push_back(row.back());
  }

  std::vector<double> gains(size());
  const auto rank_events = [&](std::size_t first, std::size_t end) {
    Matrix scores =
        Product({vectors.values().subspan(first * width), end - first, width}, rival_columns);
    for (std::size_t event = first; event != end; ++event) {
      const std::span rivals = scores.Row(event - first);
      Accumulate(1, rival_biases, rivals);
      for (const std::size_t excused : excused_[event]) {
        rivals[excused] = -std::numeric_limits<float>::infinity();
      }
      const std::span target = parameters.items.Row(Ordinal(targets_[event]));
      const float score = InnerProduct(vectors.Row(event), EmbeddingIn(target)) + target.back();
      int ahead = 0;
      for (const float rival : rivals) ahead += rival >= score ? 1 : 0;
      gains[event] = 1 / std::log2(2 + items_per_rival_ * ahead);
    }
  };
  ParallelForStretches(size(), 40, rank_events);
  return gains;
}

}  // namespace potluck
