#include "core/train/validation.h"

#include <algorithm>
#include <utility>

namespace potluck {
namespace {

// The share held out is what gives this many events, within these bounds.
constexpr double kWantedEvents = 5'000;
constexpr double kLeastShare = 0.05;
constexpr double kGreatestShare = 0.2;

constexpr std::size_t kMostUsers = 600;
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
  for (std::size_t item = 0; item < met.size(); ++item) {
    ItemDetails& details = catalogue.details(static_cast<ItemIndex>(item));
    if (!met[item] && !details.listed) details.available = false;
  }
}

// Newcomers all get the most popular items, so their events say nothing about any choice.
void DropNewcomers(const TrainingSet& train, HeldOut& held_out) {
  const auto is_new = [&](UserIndex user) { return train.histories[Ordinal(user)].empty(); };
  std::erase_if(held_out.interactions, [&](const Interaction& row) { return is_new(row.user); });
  std::erase_if(held_out.outings, [&](const Outing& outing) {
    return std::ranges::all_of(train.tables.MembersOf(outing), is_new);
  });
}

std::size_t SizeOf(const HeldOut& held_out) {
  return held_out.interactions.size() + held_out.outings.size();
}

bool IsThin(const Validation& validation) {
  return validation.liked.interactions.size() + validation.liked.outings.size() < kFewestEvents;
}

}  // namespace

Validation ValidationOf(const TrainingSet& data, Split split, std::uint64_t seed) {
  Validation validation{.train = MakeTrainingSet(std::move(split.train), data.liked_from),
                        .held_out = std::move(split.held_out)};
  HideUnmetItems(validation.train);
  DropNewcomers(validation.train, validation.held_out);
  validation.liked = OnlyLiked(ToTestSet(data.tables, validation.held_out), data.liked_from);

  const TestSet& liked = validation.liked;
  validation.users = Sample(CasesOf(liked.interactions, liked), kMostUsers, seed);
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
  if (const Time cut = TimeCut(data.tables, share); cut != kNoTime) {
    Split split = SplitAtTime(data.tables, cut);
    const std::size_t newest = SizeOf(split.held_out);
    Validation validation = ValidationOf(data, std::move(split), seed);
    validation.cut = cut;
    if (!IsThin(validation) && 2 * SizeOf(validation.held_out) >= newest) return validation;
  }
  Validation validation = ValidationOf(data, SplitAtRandom(data.tables, share, seed), seed);
  if (IsThin(validation)) return std::nullopt;
  return validation;
}

}  // namespace potluck
