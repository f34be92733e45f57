// The ways in which one moment is written.

#pragma once

#include <string_view>

#include "core/data/time.h"

namespace potluck {

// What a cell means if days come before months, and if months come first; kNoTime if nothing.
// The two differ only for dates such as 03/04/2024 and 14/03/2024.
struct TimeReadings {
  Time day_first = kNoTime;
  Time month_first = kNoTime;

  bool any() const { return day_first != kNoTime || month_first != kNoTime; }
};

// Reads epoch seconds, milliseconds, microseconds or nanoseconds from 1980 to 2286, ISO 8601, and
// dates in digits or with English month names. A time without a zone is UTC.
TimeReadings ReadTime(std::string_view cell);

}  // namespace potluck
