#include "core/search/query.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <initializer_list>
#include <numeric>

namespace potluck {
namespace {

Matrix MatrixOf(std::size_t rows, std::initializer_list<float> values) {
  Matrix matrix(rows, values.size() / rows);
  std::ranges::copy(values, matrix.values().begin());
  return matrix;
}

ItemMatrix TwoItems() {
  return {MatrixOf(2, {1, 2, 3, 4, 5, 6}), {1, 0, 2}, MatrixOf(2, {10, 20, 30, 40})};
}

TEST(Score, AddsFactorsBiasesOffsetAndBoost) {
  const Query query{.factors = {1, -1, 2},
                    .bias_weights = {0.5F, -1},
                    .offset = 100,
                    .boosts = {{ItemIndex{1}, 1000}}};
  EXPECT_EQ(Score(TwoItems(), query, ItemIndex{0}), 5 - 25 + 100);
  EXPECT_EQ(Score(TwoItems(), query, ItemIndex{1}), 11 - 30 + 100 + 1000);
}

TEST(Score, CombinesQueriesItemByItem) {
  Search search{.queries = {{.factors = {1, 0, 0}, .bias_weights = {0, 0}},
                            {.factors = {0, 0, 0}, .bias_weights = {0, 0}, .offset = 2}}};
  EXPECT_EQ(Score(TwoItems(), search, ItemIndex{0}), 1);
  EXPECT_EQ(Score(TwoItems(), search, ItemIndex{1}), 2);
  search.combine = Combine::kMax;
  EXPECT_EQ(Score(TwoItems(), search, ItemIndex{0}), 2);
  EXPECT_EQ(Score(TwoItems(), search, ItemIndex{1}), 4);
}

TEST(Score, CountsEveryColumnOfAWideBlock) {
  Matrix factors(1, 21);
  std::iota(factors.values().begin(), factors.values().end(), 1.0F);
  const Query query{.factors = {factors.values().begin(), factors.values().end()}};
  EXPECT_EQ(Score(ItemMatrix(factors, {21}, Matrix(0, 1)), query, ItemIndex{0}), 21 * 22 * 43 / 6);
}

TEST(Score, SurvivesProductsThatAFloatCannotHold) {
  const ItemMatrix items(MatrixOf(1, {1e30F, 1e30F, 7}), {3}, Matrix(0, 1));
  EXPECT_EQ(Score(items, Query{.factors = {1e30F, -1e30F, 1}}, ItemIndex{0}), 7);
}

}  // namespace
}  // namespace potluck
