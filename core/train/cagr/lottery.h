// Drawing positions in proportion to their weights.

#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "core/data/random.h"

namespace potluck {

// A view of running totals: position i weighs totals[i + 1] − totals[i]. Drawing requires some
// weight.
class Lottery {
 public:
  explicit Lottery(std::span<const double> totals) : totals_(totals) {}

  double total() const { return totals_.back() - totals_.front(); }
  double WeightOf(std::size_t position) const { return totals_[position + 1] - totals_[position]; }

  std::size_t Draw(Random& random) const { return Find<1>({random.Uniform()})[0]; }

  // Calls `consume(position)` for each of `count` independent draws.
  template <typename Consume>
  void DrawEach(std::size_t count, Random& random, const Consume& consume) const {
    FindEach(count, [&](std::size_t /*draw*/) { return random.Uniform(); }, consume);
  }

  // Makes one draw from each of `count` equal parts of the weight, which varies less than
  // independent draws do. Calls `consume(position, times)` for each position drawn, in order.
  template <typename Consume>
  void DrawSpread(std::size_t count, Random& random, const Consume& consume) const {
    const auto share_of = [&, width = 1 / static_cast<double>(count)](std::size_t part) {
      return (static_cast<double>(part) + random.Uniform()) * width;
    };
    std::size_t previous = 0;
    std::size_t times = 0;
    FindEach(count, share_of, [&](std::size_t position) {
      if (times > 0 && position != previous) consume(previous, std::exchange(times, 0));
      previous = position;
      ++times;
    });
    if (times > 0) consume(previous, times);
  }

 private:
  // The positions at the given shares of the weight. The bisections run side by side and without
  // branches, so that their waits for memory overlap.
  template <std::size_t kCount>
  std::array<std::size_t, kCount> Find(std::array<double, kCount> targets) const {
    for (double& target : targets) target = totals_.front() + target * total();
    std::array<std::size_t, kCount> found{};
    for (std::size_t size = totals_.size() - 1; size > 1; size -= size / 2) {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < kCount; ++i) {
        found[i] += size / 2 * static_cast<std::size_t>(totals_[found[i] + size / 2] <= targets[i]);
      }
    }
    return found;
  }

  template <typename ShareOf, typename Consume>
  void FindEach(std::size_t count, const ShareOf& share_of, const Consume& consume) const {
    std::array<double, 8> shares{};
    for (std::size_t first = 0; first < count; first += shares.size()) {
      const std::size_t size = std::min(shares.size(), count - first);
      for (std::size_t i = 0; i < size; ++i) shares[i] = share_of(first + i);
      const std::array found = Find(shares);
      for (std::size_t i = 0; i < size; ++i) consume(found[i]);
    }
  }

  std::span<const double> totals_;
};

// The running totals behind a Lottery.
class LotteryWeights {
 public:
  void Add(double weight) { totals_.push_back(totals_.back() + weight); }

  Lottery All() const { return Lottery(totals_); }
  Lottery Part(std::size_t first, std::size_t count) const {
    return Lottery(std::span(totals_).subspan(first, count + 1));
  }

 private:
  std::vector<double> totals_ = {0};
};

}  // namespace potluck
