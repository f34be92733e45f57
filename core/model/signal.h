// The signals that scores are made of. A scorer is a weight for each.

#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "core/data/ids.h"

namespace potluck {

enum class Signal { kCagr, kAls, kTimeSvd, kPopularity, kVisits };

inline constexpr std::size_t kSignalCount = Ordinal(Signal::kVisits) + 1;

// By Ordinal(Signal).
using SignalWeights = std::array<float, kSignalCount>;

// The name under which a signal's weight is stored and shown.
std::string_view NameOf(Signal signal);

}  // namespace potluck
