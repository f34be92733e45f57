// What a search looks for.

#pragma once

#include <span>
#include <vector>

#include "core/data/ids.h"
#include "core/search/item_matrix.h"

namespace potluck {

struct Boost {
  ItemIndex item{};
  float amount = 0;
};

// A linear score over items: factors · the item's factors + bias_weights · the item's biases +
// offset + the item's boost, if it has one.
struct Query {
  std::vector<float> factors;       // One per factor column. A block of zeros costs nothing.
  std::vector<float> bias_weights;  // One per bias row. A zero costs nothing.
  float offset = 0;
  std::vector<Boost> boosts;  // Sorted by item, each item once. There may be thousands.
};

// How several queries' scores for an item become one.
enum class Combine { kMin, kMax };

// Combines each of `scores` into the same place of `combined`.
void CombineEach(Combine combine, std::span<const float> scores, std::span<float> combined);

// One query, or several whose scores are combined item by item.
struct Search {
  std::vector<Query> queries;  // At least one.
  Combine combine = Combine::kMin;
};

// These define the score: every search returns exactly their value, which is the sum as a double,
// rounded to a float. A query's numbers must be finite.
float Score(const ItemMatrix& items, const Query& query, ItemIndex item);
float Score(const ItemMatrix& items, const Search& search, ItemIndex item);

}  // namespace potluck
