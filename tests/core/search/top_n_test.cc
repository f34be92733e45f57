#include "core/search/top_n.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <ostream>
#include <vector>

#include "core/search/search_bounds.h"
#include "hwy/targets.h"
#include "tests/core/search/random_search.h"

namespace potluck {

void PrintTo(const ScoredItem& scored, std::ostream* out) {
  *out << Ordinal(scored.item) << ": " << scored.score;
}

namespace {

// The plain scan that every fast path must agree with.
std::vector<ScoredItem> RankAll(const ItemMatrix& items, const Search& search,
                                const ItemSet& allowed) {
  std::vector<ScoredItem> ranked;
  for (std::size_t ordinal = 0; ordinal < items.size(); ++ordinal) {
    const auto item = static_cast<ItemIndex>(ordinal);
    if (allowed.Contains(item)) ranked.push_back({item, Score(items, search, item)});
  }
  std::ranges::stable_sort(ranked, std::greater(), &ScoredItem::score);
  return ranked;
}

void CheckSearch(const ItemMatrix& items, const Search& search, const ItemSet& allowed) {
  const std::vector<ScoredItem> ranked = RankAll(items, search, allowed);
  for (const std::size_t limit : {0UL, 1UL, 10UL, 100UL, std::numeric_limits<std::size_t>::max()}) {
    std::vector<ScoredItem> expected = ranked;
    expected.resize(std::min(limit, ranked.size()));
    ASSERT_EQ(TopN(items, search, allowed, limit).value(), expected) << "limit " << limit;
    const float score = expected.empty() ? 0 : expected.back().score;
    ASSERT_EQ(CountTied(items, search, allowed, score),
              std::ranges::count(ranked, score, &ScoredItem::score));
  }
}

// A wrong bound seldom changes a list, so each is checked on its own.
void CheckBounds(const ItemMatrix& items, const Search& search, const ItemSet& allowed) {
  const auto bounds = SearchBounds::Of(items.tiles(), search, allowed);
  if (!bounds) return;
  for (std::size_t tile = 0; tile < items.tiles().count(); ++tile) {
    const std::span<const ItemIndex> slots = items.tiles().ItemsOf(tile);
    for (const float floor :
         {-std::numeric_limits<float>::infinity(), Score(items, search, slots.front())}) {
      TileBounds scores;
      const SlotMask kept = bounds->Bound(tile, items.tiles().FilledSlots(tile), floor, scores);
      for (std::size_t slot = 0; slot < slots.size(); ++slot) {
        const float score = Score(items, search, slots[slot]);
        if (!allowed.Contains(slots[slot]) || score < floor) continue;
        ASSERT_EQ(kept >> slot & 1, 1U);
        ASSERT_LE(scores.lower[slot], score);
        ASSERT_GE(scores.upper[slot], score);
        ASSERT_GE(bounds->ceilings()[tile], score);
      }
    }
  }
}

class OnEveryTarget : public testing::TestWithParam<std::int64_t> {
 protected:
  OnEveryTarget() { hwy::SetSupportedTargetsForTest(GetParam()); }
  ~OnEveryTarget() override { hwy::SetSupportedTargetsForTest(0); }

  static void CheckRandomSearches(const std::vector<float>& magnitudes) {
    for (std::uint64_t seed = 0; seed < 150 && !HasFailure(); ++seed) {
      SCOPED_TRACE(seed);
      RandomSearches random(seed, magnitudes);
      const ItemMatrix items = random.Items();
      for (int round = 0; round < 4; ++round) {
        const Search search = random.SearchOf(items);
        const ItemSet allowed = random.Allowed(items);
        CheckSearch(items, search, allowed);
        CheckBounds(items, search, allowed);
      }
    }
  }
};

TEST_P(OnEveryTarget, SearchesMatchAPlainScan) { CheckRandomSearches({1}); }

TEST_P(OnEveryTarget, SearchesMatchAPlainScanWhenPartsDifferInWeight) {
  CheckRandomSearches({1e-3F, 0.3F, 1, 50, 1e5F});
}

TEST_P(OnEveryTarget, SearchesMatchAPlainScanAtExtremeMagnitudes) {
  CheckRandomSearches({1e-43F, 1e-38F, 1e-22F, 1, 1e14F, std::numeric_limits<float>::max()});
}

TEST_P(OnEveryTarget, SearchesMatchAPlainScanWhenProductsUnderflow) {
  CheckRandomSearches({1e-43F, 1e-38F, 1e-22F, 1e-15F});
}

TEST_P(OnEveryTarget, ABatchOfAnyMixGivesEachSearchItsOwnList) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    RandomSearches random(seed, {0.3F, 1});
    const ItemMatrix items = random.Items();
    const auto count = random.OneOf<std::size_t>({0, 3, 150});
    std::vector<Search> searches(count);
    std::vector<ItemSet> allowed(count);
    std::vector<SearchTask> tasks;
    std::vector<std::vector<ScoredItem>> expected;
    for (std::size_t task = 0; task < count; ++task) {
      searches[task] = random.SearchOf(items);
      allowed[task] = random.Allowed(items);
      tasks.push_back({&searches[task], &allowed[task], random.OneOf<std::size_t>({0, 1, 10})});
      expected.push_back(RankAll(items, searches[task], allowed[task]));
      expected.back().resize(std::min(tasks.back().limit, expected.back().size()));
    }
    ASSERT_EQ(TopNOfEach(items, tasks).value(), expected) << "seed " << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(Simd, OnEveryTarget,
                         testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& target) { return hwy::TargetName(target.param); });

// Item i has the one factor i and the one bias -i.
ItemMatrix Ramp(std::size_t count) {
  Matrix factors(count, 1);
  Matrix biases(1, count);
  for (std::size_t item = 0; item < count; ++item) {
    factors.Row(item)[0] = static_cast<float>(item);
    biases.Row(0)[item] = -static_cast<float>(item);
  }
  return {factors, {1}, biases};
}

TEST(TopN, OrdersByScoreAndThenByIndex) {
  const Search search{{{.factors = {2}, .bias_weights = {1}, .boosts = {{ItemIndex{7}, 491}}}}};
  const std::vector<ScoredItem> expected = {
      {ItemIndex{499}, 499}, {ItemIndex{7}, 498}, {ItemIndex{498}, 498}};
  EXPECT_EQ(TopN(Ramp(500), search, ItemSet::All(500), 3).value(), expected);
  EXPECT_EQ(CountTied(Ramp(500), search, ItemSet::All(500), 498), 2U);
}

TEST(TopN, SearchesACopyAfterTheOriginalIsGone) {
  ItemMatrix original = Ramp(500);
  const ItemMatrix copy = original;
  original = {};
  const Search search{{{.factors = {1}, .bias_weights = {0}}}};
  EXPECT_EQ(TopN(copy, search, ItemSet::All(500), 1).value().front().item, ItemIndex{499});
}

TEST(TopN, FailsPastItsDeadlineByEveryMethod) {
  ItemSet one = ItemSet::None(500);
  one.Add(ItemIndex{3});
  for (const ItemSet& allowed : {one, ItemSet::All(500)}) {
    for (const float factor : {0.0F, 1.0F}) {
      const Search search{{{.factors = {factor}, .bias_weights = {1}}}};
      EXPECT_TRUE(
          absl::IsDeadlineExceeded(TopN(Ramp(500), search, allowed, 5, Deadline()).status()));
    }
  }
}

}  // namespace
}  // namespace potluck
