// Which of a member's own rows is the same visit as an outing. Histories and splits share the rule.

#pragma once

#include <algorithm>
#include <span>

#include "core/data/ids.h"
#include "core/data/time.h"

namespace potluck {

// People do not check in at the same second: visits less than this apart are "at the same time".
inline constexpr Time kOutingSeconds = 3600;

// Takes one visit out of the count of the row that matches an outing to `item` at `time`, and
// returns that row, or null. The best match has that very time; the next is within kOutingSeconds
// of it; and any row will do if either has no time. `rows` are one user's, by item and then time.
template <typename Row>
const Row* TakeMatchingVisit(std::span<Row> rows, ItemIndex item, Time time) {
  const auto take_from = [](std::span<Row> matches) -> const Row* {
    const auto row = std::ranges::find_if(matches, [](const Row& r) { return r.count > 0; });
    if (row == matches.end()) return nullptr;
    --row->count;
    return &*row;
  };
  const std::span<Row> same_item = std::ranges::equal_range(rows, item, {}, &Row::item);
  if (time == kNoTime) return take_from(same_item);
  const auto take_between = [&](Time first, Time last) {
    return take_from({std::ranges::lower_bound(same_item, first, {}, &Row::time),
                      std::ranges::upper_bound(same_item, last, {}, &Row::time)});
  };
  const Row* row = take_between(time, time);
  if (row == nullptr) row = take_between(time - kOutingSeconds + 1, time + kOutingSeconds - 1);
  return row != nullptr ? row : take_between(kNoTime, kNoTime);
}

}  // namespace potluck
