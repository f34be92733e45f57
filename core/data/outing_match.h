// Which of a member's own rows is the same visit as an outing. Histories and splits share the rule.

#pragma once

#include <algorithm>
#include <span>

#include "core/data/ids.h"
#include "core/data/time.h"

namespace potluck {

// Takes one visit out of the count of the row that matches an outing to `item` at `time`, and
// returns that row, or null. A row matches if its time is equal, or else if either has no time.
// `rows` are one user's, sorted by item and then time.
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
  const Row* exact = take_from(std::ranges::equal_range(same_item, time, {}, &Row::time));
  if (exact != nullptr) return exact;
  return take_from(std::ranges::equal_range(same_item, kNoTime, {}, &Row::time));
}

}  // namespace potluck
