// Grouping of sorted rows.

#pragma once

#include <functional>
#include <ranges>
#include <span>

namespace potluck {

// Calls `consume` with each longest stretch of `rows` that have the same `key`.
template <typename Row, typename Key, typename Consume>
void ForEachRun(std::span<Row> rows, const Key& key, const Consume& consume) {
  const auto same = [&](const Row& left, const Row& right) {
    return std::invoke(key, left) == std::invoke(key, right);
  };
  for (const auto run : std::views::chunk_by(rows, same)) consume(std::span<Row>(run));
}

}  // namespace potluck
