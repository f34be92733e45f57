// Drawing positions in proportion to their weights.

#pragma once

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

  std::size_t Draw(Random& random) const { return At(random.Uniform()); }

  // Makes one draw from each of `count` equal parts of the weight, which varies less than
  // independent draws do. Calls `consume(position, times)` for each position drawn, in order.
  template <typename Consume>
  void DrawSpread(std::size_t count, Random& random, const Consume& consume) const {
    std::size_t previous = 0;
    std::size_t times = 0;
    for (std::size_t part = 0; part < count; ++part) {
      const std::size_t position =
          At((static_cast<double>(part) + random.Uniform()) / static_cast<double>(count));
      if (times > 0 && position != previous) consume(previous, std::exchange(times, 0));
      previous = position;
      ++times;
    }
    if (times > 0) consume(previous, times);
  }

 private:
  // Bisects without branches: they could not be predicted.
  std::size_t At(double share) const {
    const double target = totals_.front() + share * total();
    std::size_t first = 0;
    for (std::size_t size = totals_.size() - 1; size > 1; size -= size / 2) {
      first += totals_[first + size / 2] <= target ? size / 2 : 0;
    }
    return first;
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
