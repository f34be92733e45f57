#include "core/train/validation.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/engine/validate.h"
#include "core/train/summary_rows.h"

namespace potluck {
namespace {

// The share held out is what gives this many events, within these bounds.
constexpr double kWantedEvents = 10'000;
constexpr double kLeastShare = 0.05;
constexpr double kGreatestShare = 0.2;

constexpr std::size_t kRandomGroupSize = 4;
constexpr std::size_t kMostRandomGroups = 1'500;

double ShareToHoldOut(const Dataset& tables) {
  const bool by_outings =
      static_cast<double>(tables.outings.size()) * kGreatestShare >= kFewestEvents;
  const std::size_t events = by_outings ? tables.outings.size() : tables.interactions.size();
  return std::clamp(kWantedEvents / static_cast<double>(events), kLeastShare, kGreatestShare);
}

// Items that only held-out events mention would not have been in the catalogue.
void HideUnmetItems(TrainingSet& train) {
  Catalogue& catalogue = train.tables.catalogue;
  std::vector<bool> met(catalogue.size());
  for (const History& history : train.histories) {
    for (const Visit& visit : history) met[Ordinal(visit.item)] = true;
  }
  for (std::size_t index = 0; index < met.size(); ++index) {
    const auto item = static_cast<ItemIndex>(index);
    if (!met[index] && !catalogue.listed(item)) catalogue.Hide(item);
  }
}

// A list should be of what people will love, so lukewarm positives are not right answers.
float RightFrom(const TrainingSet& data) {
  if (!data.scale) return data.liked_from;
  return std::max(data.liked_from, std::midpoint(data.scale->Midpoint(), data.scale->highest));
}

bool IsThin(const Validation& validation) {
  return validation.liked.interactions.size() + validation.liked.outings.size() < kFewestEvents;
}

}  // namespace

Validation ValidationOf(const TrainingSet& data, Split split, std::uint64_t seed) {
  RestoreSummaryRows(data, seed, split);
  // Newcomers all get the most popular items, so their events say nothing about any choice.
  DropNewcomers(split);
  Validation validation{.train = MakeTrainingSet(std::move(split.train), data.liked_from),
                        .held_out = std::move(split.held_out),
                        .cut = split.cut};
  validation.train.tables.interactions = std::vector<Interaction>();
  HideUnmetItems(validation.train);
  validation.liked = OnlyLiked(ToTestSet(data.tables, validation.held_out), RightFrom(data));
  std::erase_if(validation.liked.outings, [](const TestEvent& outing) {
    return std::ssize(outing.member_ids) > kMaxMembers;  // No request could name them all.
  });

  const TestSet& liked = validation.liked;
  validation.real_groups = liked.outings.size() >= kFewestEvents;
  if (validation.real_groups) {
    validation.groups = Sample(CasesOf(liked.outings, liked), kMostCases, seed);
  } else {
    validation.groups =
        CasesForGroups(RandomGroups(liked, kRandomGroupSize, kMostRandomGroups, seed), liked);
  }
  return validation;
}

std::optional<Validation> HoldOut(const TrainingSet& data, std::uint64_t seed) {
  const double share = ShareToHoldOut(data.tables);
  Validation validation = ValidationOf(data, SplitAsSuits(data.tables, share, seed), seed);
  if (IsThin(validation) && validation.cut != kNoTime) {
    validation = ValidationOf(data, SplitAtRandom(data.tables, share, seed), seed);
  }
  if (IsThin(validation)) return std::nullopt;
  return validation;
}

}  // namespace potluck
