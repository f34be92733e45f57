// Moments and days, always in UTC.

#pragma once

#include <cstdint>
#include <limits>

namespace potluck {

// Seconds since 1970.
using Time = std::int64_t;

// Days since 1970.
using Day = std::int32_t;

// Marks an undated event. It sorts before every moment, so such events count as long past.
inline constexpr Time kNoTime = std::numeric_limits<Time>::min();

inline constexpr Time kSecondsPerDay = 86'400;

// Requires a real moment, not kNoTime.
constexpr Day DayOf(Time time) {
  return static_cast<Day>(time / kSecondsPerDay - (time % kSecondsPerDay < 0 ? 1 : 0));
}

}  // namespace potluck
