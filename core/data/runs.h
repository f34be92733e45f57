// Grouping of sorted rows.

#pragma once

#include <algorithm>
#include <functional>
#include <span>

namespace potluck {

// Calls `consume` with each longest stretch of `rows` that have the same `key`.
template <typename Row, typename Key, typename Consume>
void ForEachRun(std::span<Row> rows, const Key& key, const Consume& consume) {
  for (auto first = rows.begin(); first != rows.end();) {
    const auto last = std::find_if(first + 1, rows.end(), [&](const Row& row) {
      return std::invoke(key, row) != std::invoke(key, *first);
    });
    consume(std::span<Row>(first, last));
    first = last;
  }
}

}  // namespace potluck
