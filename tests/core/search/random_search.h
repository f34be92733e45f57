// Random catalogues and searches, drawn so that the awkward cases are common.

#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "core/data/random.h"
#include "core/search/item_set.h"
#include "core/search/query.h"

namespace potluck {

class RandomSearches {
 public:
  // Each part of the items and of a query is scaled by one of `magnitudes`.
  RandomSearches(std::uint64_t seed, std::vector<float> magnitudes)
      : random_(seed), magnitudes_(std::move(magnitudes)), shape_(OneOf(kShapes)) {}

  template <typename T>
  T OneOf(std::initializer_list<T> choices) {
    return choices.begin()[random_.Below(choices.size())];
  }

  ItemMatrix Items() {
    const auto count = OneOf<std::size_t>({0, 1, 63, 64, 65, 200, 700, 2000});
    std::vector<std::size_t> widths(random_.Below(4));
    for (std::size_t& width : widths) width = OneOf<std::size_t>({0, 1, 2, 3, 4, 7, 24, 65});
    Matrix factors(count, std::reduce(widths.begin(), widths.end()));
    std::size_t column = 0;
    for (const std::size_t width : widths) {
      const float magnitude = Magnitude();
      const float spread = OneOf({0.0F, 0.0F, 1.0F});  // Of the lengths, so that tiles are skipped.
      for (std::size_t item = 0; item < count; ++item) {
        const auto shrink = static_cast<float>(std::exp(-5 * spread * random_.Uniform()));
        Fill(factors.Row(item).subspan(column, width), magnitude * shrink);
      }
      column += width;
    }
    Matrix biases(random_.Below(4), count);
    for (std::size_t row = 0; row < biases.rows(); ++row) Fill(biases.Row(row), Magnitude());
    return {std::move(factors), std::move(widths), std::move(biases)};
  }

  Search SearchOf(const ItemMatrix& items) {
    Search search{.combine = OneOf({Combine::kMin, Combine::kMax})};
    search.queries.resize(OneOf<std::size_t>({1, 1, 2, 5}));
    for (Query& query : search.queries) query = QueryOf(items);
    return search;
  }

  ItemSet Allowed(const ItemMatrix& items) {
    const double share = OneOf({0.0, 0.01, 0.1, 0.9, 1.0, 1.0});
    ItemSet allowed = ItemSet::None(items.size());
    for (std::size_t item = 0; item < items.size(); ++item) {
      if (random_.Uniform() < share) allowed.Add(static_cast<ItemIndex>(item));
    }
    return allowed;
  }

 private:
  enum class Shape {
    kSmooth,
    kFewValues,    // Makes ties.
    kNearlyEqual,  // Differences are lost in the codes, and every code is at its largest.
    kHalfSteps,    // Every code is as far off as it can be, all in one direction.
  };
  static constexpr std::initializer_list<Shape> kShapes = {Shape::kSmooth, Shape::kFewValues,
                                                           Shape::kNearlyEqual, Shape::kHalfSteps};

  float Magnitude() { return magnitudes_[random_.Below(magnitudes_.size())]; }

  // Between -1 and 1.
  float Value() {
    const auto uniform = static_cast<float>(random_.Uniform());
    if (shape_ == Shape::kSmooth) return 2 * uniform - 1;
    if (shape_ == Shape::kFewValues) return OneOf({-1.0F, 0.0F, 0.0F, 1.0F});
    if (shape_ == Shape::kNearlyEqual) return 1 - 1e-6F * uniform;
    return uniform < 0.2F ? 1 : OneOf({0.499F, 100.499F, 100.501F}) / 127;
  }

  void Fill(std::span<float> values, float magnitude) {
    for (float& value : values) value = magnitude * Value();
  }

  Query QueryOf(const ItemMatrix& items) {
    Query query{.factors = std::vector<float>(items.factors().columns()),
                .bias_weights = std::vector<float>(items.biases().rows()),
                .offset = Weight()};
    std::size_t column = 0;
    for (const std::size_t width : items.block_widths()) {
      Fill(std::span(query.factors).subspan(column, width), Weight());
      column += width;
    }
    for (float& weight : query.bias_weights) weight = Weight();
    const double boosted_share = OneOf({0.0, 0.02, 0.5});
    const float boost = Weight();
    for (std::size_t item = 0; item < items.size(); ++item) {
      if (random_.Uniform() >= boosted_share) continue;
      query.boosts.push_back({static_cast<ItemIndex>(item), boost * Value()});
    }
    return query;
  }

  float Weight() {
    const float sign = OneOf({-1.0F, 0.0F, 1.0F, 1.0F});
    return sign * Magnitude();
  }

  Random random_;
  std::vector<float> magnitudes_;
  Shape shape_;
};

}  // namespace potluck
