// Exact top-N against a vectorised float scan, and on each kind of search that the engine sends.

#include <benchmark/benchmark.h>

#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "core/data/random.h"
#include "core/search/top_n.h"
#include "tests/bench/float_scan.h"

namespace potluck {
namespace {

constexpr std::size_t kSearches = 64;  // Taken in turn, so that branches cannot be learned.
constexpr std::size_t kBlendItems = 25'000;
constexpr std::size_t kBlendBiases = 6;

void FillNormal(std::span<float> values, float deviation, Random& random) {
  for (float& value : values) value = deviation * random.Normal();
}

// Vectors of nearly one length are the worst case: no tile can be skipped.
const ItemMatrix& PlainItems(std::int64_t count) {
  static std::map<std::int64_t, ItemMatrix> made;
  if (!made.contains(count)) {
    Random random(1);
    Matrix factors(static_cast<std::size_t>(count), 128);
    FillNormal(factors.values(), 1, random);
    made[count] = ItemMatrix(std::move(factors), {128}, Matrix(0, static_cast<std::size_t>(count)));
  }
  return made[count];
}

// The blend's three blocks and its biases, again with nothing to skip by length.
const ItemMatrix& BlendItems() {
  static const ItemMatrix items = [] {
    Random random(1);
    Matrix factors(kBlendItems, 64 + 128 + 24);
    Matrix biases(35, kBlendItems);
    FillNormal(factors.values(), 1, random);
    FillNormal(biases.values(), 1, random);
    return ItemMatrix(std::move(factors), {64, 128, 24}, std::move(biases));
  }();
  return items;
}

struct Shape {
  float factors = 1;  // The deviation of the score from the factors.
  std::size_t biases = 0;
  std::size_t boosts = 0;  // Roughly. Their mean is 2.
  std::size_t queries = 1;
  Combine combine = Combine::kMin;
  std::size_t limit = 10;
  std::size_t candidates = 0;  // 0 allows all items.
};

Query RandomQuery(const ItemMatrix& items, const Shape& shape, Random& random) {
  Query query{.factors = std::vector<float>(items.factors().columns()),
              .bias_weights = std::vector<float>(items.biases().rows())};
  FillNormal(query.factors, shape.factors / std::sqrt(static_cast<float>(query.factors.size())),
             random);
  FillNormal(std::span(query.bias_weights).first(shape.biases), 0.3F, random);
  for (std::size_t item = 0; shape.boosts > 0 && item < items.size(); ++item) {
    if (random.Below(items.size()) >= shape.boosts) continue;
    query.boosts.push_back(
        {static_cast<ItemIndex>(item), static_cast<float>(-2 * std::log(1 - random.Uniform()))});
  }
  return query;
}

std::vector<Search> RandomSearches(const ItemMatrix& items, const Shape& shape) {
  Random random(2);
  std::vector<Search> searches(kSearches, {.combine = shape.combine});
  for (Search& search : searches) {
    while (search.queries.size() < shape.queries) {
      search.queries.push_back(RandomQuery(items, shape, random));
    }
  }
  return searches;
}

void TimeTopN(benchmark::State& state, const ItemMatrix& items, const Shape& shape) {
  const std::vector<Search> searches = RandomSearches(items, shape);
  ItemSet allowed =
      shape.candidates == 0 ? ItemSet::All(items.size()) : ItemSet::None(items.size());
  for (Random random(3); allowed.Count() < shape.candidates;) {
    allowed.Add(static_cast<ItemIndex>(random.Below(items.size())));
  }
  for (std::size_t turn = 0; state.KeepRunning(); ++turn) {
    benchmark::DoNotOptimize(TopN(items, searches[turn % kSearches], allowed, shape.limit));
  }
}

void TopTen(benchmark::State& state) { TimeTopN(state, PlainItems(state.range()), {}); }

void FloatScanTopTen(benchmark::State& state) {
  const ItemMatrix& items = PlainItems(state.range());
  const FloatScan scan(items.factors());
  const std::vector<Search> searches = RandomSearches(items, {});
  if (scan.TopN(searches[0].queries[0].factors, 10).back().item !=
      TopN(items, searches[0], ItemSet::All(items.size()), 10)->back().item) {
    state.SkipWithError("the float scan and TopN disagree");
  }
  for (std::size_t turn = 0; state.KeepRunning(); ++turn) {
    benchmark::DoNotOptimize(scan.TopN(searches[turn % kSearches].queries[0].factors, 10));
  }
}

void Blend(benchmark::State& state, const Shape& shape) { TimeTopN(state, BlendItems(), shape); }

void BuildItemMatrix(benchmark::State& state) {
  const ItemMatrix& items = BlendItems();
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(ItemMatrix(items.factors(), {64, 128, 24}, items.biases()));
  }
}

BENCHMARK(TopTen)->Arg(25'000)->Arg(60'000)->Arg(1'000'000);
BENCHMARK(FloatScanTopTen)->Arg(25'000)->Arg(60'000)->Arg(1'000'000);
BENCHMARK_CAPTURE(Blend, top_10, Shape{.biases = kBlendBiases, .boosts = 1000});
BENCHMARK_CAPTURE(Blend, top_100, Shape{.biases = kBlendBiases, .boosts = 1000, .limit = 100});
BENCHMARK_CAPTURE(Blend, boosts_decide, Shape{.factors = 0.2F, .biases = 1, .boosts = 1000});
BENCHMARK_CAPTURE(Blend, 101_candidates,
                  Shape{.biases = kBlendBiases, .boosts = 1000, .candidates = 101});
BENCHMARK_CAPTURE(Blend, popularity, Shape{.factors = 0, .biases = 1});
BENCHMARK_CAPTURE(Blend, few_visits, Shape{.factors = 0, .boosts = 5});
BENCHMARK_CAPTURE(Blend, min_of_5, Shape{.biases = kBlendBiases, .boosts = 200, .queries = 5});
BENCHMARK_CAPTURE(
    Blend, max_of_5,
    Shape{.biases = kBlendBiases, .boosts = 200, .queries = 5, .combine = Combine::kMax});
BENCHMARK_CAPTURE(Blend, min_of_1000, Shape{.biases = kBlendBiases, .queries = 1000});
BENCHMARK_CAPTURE(Blend, max_of_1000,
                  Shape{.biases = kBlendBiases, .queries = 1000, .combine = Combine::kMax});
BENCHMARK(BuildItemMatrix);

}  // namespace
}  // namespace potluck
