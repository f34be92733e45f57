// The signals that scores are made of. A scorer is a weight for each.

#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <string_view>

#include "core/data/ids.h"
#include "potluck/v1/recommender.pb.h"

namespace potluck {

// "Recent" counts are halved every kHalfLifeDays. Counts enter as log(1 + count).
enum class Signal {
  // A member's own.
  kCagr,
  kAls,
  kTimeSvd,
  kRatingOffset,  // The mean rating and the member's biases.
  kHad,           // 1 on the items that the member has had and likes.
  kDisliked,
  kVisits,
  kRecentVisits,
  kVisitShare,  // The square root of the item's share of the member's visits.
  kOutings,
  kSimilarItems,
  // The same for every member of a group.
  kCagrBias,
  kRatingBias,
  kPopularity,
  kOutingShare,  // How much likelier than usual a visit to the item is to be an outing.
  kRecentPopularity,
  kAllHad,
  kTogether,    // Outings of exactly this group.
  kGroupTaste,  // The mean CAGR vector of those outings' items.
  kOverlap,  // Outings that some of the members shared, each by the share of pairs who were there.
  kCount,
};

inline constexpr std::size_t kSignalCount = Ordinal(Signal::kCount);
inline constexpr float kHalfLifeDays = 60;

// By Ordinal(Signal).
using SignalWeights = std::array<float, kSignalCount>;

// Weight 1 on each of `signals`, and 0 on the rest.
SignalWeights UnitWeights(std::initializer_list<Signal> signals);

// The name under which a signal's weight is stored and shown.
std::string_view NameOf(Signal signal);

// What an explanation calls the signal.
v1::ReasonKind ReasonFor(Signal signal);

}  // namespace potluck
