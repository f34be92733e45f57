#include "core/search/top_n.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <optional>
#include <ranges>
#include <span>
#include <utility>

#include "core/search/best_items.h"
#include "core/search/bias_scan.h"
#include "core/search/kernels.h"
#include "core/search/search_bounds.h"
#include "core/search/vector_math.h"

namespace potluck {
namespace {

// Scoring one item exactly costs about as much as scanning this many.
constexpr std::size_t kScannedPerScored = 48;

// Looks at the clock once in so many steps, a step being one query on one tile or one item.
class DeadlineWatch {
 public:
  DeadlineWatch(Deadline deadline, const Search& search)
      : deadline_(deadline), queries_(search.queries.size()) {}

  // Counts a step for each query, and says whether there is time for them.
  bool AllowsStep() {
    if (!expired_ && steps_ >= kStepsPerLook) {
      steps_ = 0;
      expired_ = std::chrono::system_clock::now() > deadline_;
    }
    steps_ += queries_;
    return !expired_;
  }

  bool expired() const { return expired_; }

 private:
  static constexpr std::size_t kStepsPerLook = 1024;

  Deadline deadline_;
  std::size_t queries_;
  std::size_t steps_ = kStepsPerLook;
  bool expired_ = false;
};

template <typename Visit>
void ForEachSlot(SlotMask slots, const Visit& visit) {
  for (; slots != 0; slots &= slots - 1) visit(static_cast<std::size_t>(std::countr_zero(slots)));
}

template <typename Visit>
void ForEachMember(const ItemSet& set, const Visit& visit) {
  for (std::size_t word = 0; word < set.words().size(); ++word) {
    ForEachSlot(set.words()[word],
                [&](std::size_t slot) { visit(static_cast<ItemIndex>(word * kTileSize + slot)); });
  }
}

// Rows that are about to be scored lie far apart, so waiting for each in turn would be slow.
void Prefetch(std::span<const float> row) {
  constexpr std::size_t kFloatsPerCacheLine = 16;
  for (std::size_t at = 0; at < row.size(); at += kFloatsPerCacheLine) __builtin_prefetch(&row[at]);
}

bool HasFactors(const Search& search) {
  return !std::ranges::all_of(search.queries, IsZero, &Query::factors);
}

// One search over one set of items, by whichever of three methods suits it: scoring each of a few
// items, a BiasScan, or bounding all items and scoring those that the bounds leave in doubt.
class Searcher {
 public:
  Searcher(const ItemMatrix& items, const Search& search, const ItemSet& allowed, Deadline deadline)
      : items_(items),
        search_(search),
        allowed_(allowed),
        allowed_count_(allowed.Count()),
        watch_(deadline, search) {}

  absl::StatusOr<std::vector<ScoredItem>> TopN(std::size_t limit) {
    limit = std::min(limit, allowed_count_);
    if (limit == 0) return std::vector<ScoredItem>();
    BestItems best(limit);
    if (SuitsBiasScan()) {
      OfferByBiases(best);
    } else if (const std::optional<SearchBounds> bounds = Bounds()) {
      OfferContenders(FindContenders(*bounds, limit), best);
    } else {
      ForEachMember(allowed_, [&](ItemIndex item) { Offer(item, best); });
    }
    if (watch_.expired()) return absl::DeadlineExceededError("the deadline passed during a search");
    return std::move(best).Take();
  }

  std::size_t CountTied(float score) const {
    if (SuitsBiasScan()) return CountTiedByBiases(score);
    std::size_t tied = 0;
    const auto count = [&](ItemIndex item) {
      if (allowed_.Contains(item) && Score(items_, search_, item) == score) ++tied;
    };
    const std::optional<SearchBounds> bounds = Bounds();
    if (!bounds) {
      ForEachMember(allowed_, count);
      return tied;
    }
    TileBounds scores;
    for (std::size_t tile = 0; tile < items_.tiles().count(); ++tile) {
      const SlotMask slots = bounds->Bound(tile, score, scores);
      if (slots == 0) continue;
      ForEachSlot(slots & SlotsAtMost(scores.lower, score),
                  [&](std::size_t slot) { count(items_.tiles().ItemsOf(tile)[slot]); });
    }
    return tied;
  }

 private:
  bool AllowsFew() const { return allowed_count_ * kScannedPerScored < items_.size(); }
  bool SuitsBiasScan() const { return !AllowsFew() && !HasFactors(search_); }

  std::optional<SearchBounds> Bounds() const {
    return AllowsFew() ? std::nullopt : SearchBounds::Of(items_.tiles(), search_, allowed_);
  }

  void Offer(ItemIndex item, BestItems& best) {
    if (watch_.AllowsStep()) best.Offer({item, Score(items_, search_, item)});
  }

  void OfferByBiases(BestItems& best) {
    constexpr float kInfinity = std::numeric_limits<float>::infinity();
    BiasScan scan(items_, search_);
    float needed = -kInfinity;
    for (std::size_t word = 0; word < allowed_.words().size() && watch_.AllowsStep(); ++word) {
      const TileValues& scores = scan.ScoreWord(word);
      const SlotMask slots = SlotsAtLeast(scores, needed) & allowed_.words()[word];
      if (slots == 0) continue;
      ForEachSlot(slots, [&](std::size_t slot) {
        best.Offer({static_cast<ItemIndex>(word * kTileSize + slot), scores[slot]});
      });
      // Later items lose ties, so they must beat the floor.
      if (best.floor() > -kInfinity) needed = std::nextafter(best.floor(), kInfinity);
    }
  }

  std::size_t CountTiedByBiases(float score) const {
    BiasScan scan(items_, search_);
    std::size_t tied = 0;
    for (std::size_t word = 0; word < allowed_.words().size(); ++word) {
      const TileValues& scores = scan.ScoreWord(word);
      tied += static_cast<std::size_t>(std::popcount(
          SlotsAtLeast(scores, score) & SlotsAtMost(scores, score) & allowed_.words()[word]));
    }
    return tied;
  }

  // The items that may be among the best `limit`, each with its upper bound: those that reach the
  // `limit`th highest lower bound.
  std::vector<ScoredItem> FindContenders(const SearchBounds& bounds, std::size_t limit) {
    const ItemTiles& tiles = items_.tiles();
    BestItems assured(limit);
    std::vector<ScoredItem> contenders;
    TileBounds scores;
    const auto scan = [&](std::size_t tile) {
      if (bounds.ceilings()[tile] < assured.floor() || !watch_.AllowsStep()) return;
      ForEachSlot(bounds.Bound(tile, assured.floor(), scores), [&](std::size_t slot) {
        const ItemIndex item = tiles.items[tile * kTileSize + slot];
        if (!allowed_.Contains(item)) return;
        assured.Offer({item, scores.lower[slot]});
        contenders.push_back({item, scores.upper[slot]});
      });
    };

    // The most promising tiles go first, to raise the floor early. The rest go in the order in
    // which memory is quickest to read.
    const auto all_tiles = std::views::iota(std::size_t{0}, tiles.count());
    std::vector<std::size_t> promising(std::min(limit, kMostPromisingTiles));
    const auto ceiling_of = [&](std::size_t tile) { return bounds.ceilings()[tile]; };
    promising.erase(
        std::ranges::partial_sort_copy(all_tiles, promising, std::greater(), ceiling_of, ceiling_of)
            .out,
        promising.end());
    std::vector<bool> scanned(tiles.count());
    for (const std::size_t tile : promising) {
      scan(tile);
      scanned[tile] = true;
    }
    for (const std::size_t tile : all_tiles) {
      if (!scanned[tile]) scan(tile);
    }

    std::erase_if(contenders, [&](ScoredItem item) { return item.score < assured.floor(); });
    return contenders;
  }

  void OfferContenders(std::vector<ScoredItem> contenders, BestItems& best) {
    for (const ScoredItem& contender : contenders) Prefetch(items_.factors().Row(Ordinal(contender.item)));
    std::ranges::sort(contenders, std::greater(), &ScoredItem::score);
    for (const ScoredItem& contender : contenders) {
      if (contender.score < best.floor()) break;
      Offer(contender.item, best);
    }
  }

  static constexpr std::size_t kMostPromisingTiles = 16;

  const ItemMatrix& items_;
  const Search& search_;
  const ItemSet& allowed_;
  const std::size_t allowed_count_;
  DeadlineWatch watch_;
};

}  // namespace

absl::StatusOr<std::vector<ScoredItem>> TopN(const ItemMatrix& items, const Search& search,
                                             const ItemSet& allowed, std::size_t limit,
                                             Deadline deadline) {
  return Searcher(items, search, allowed, deadline).TopN(limit);
}

std::size_t CountTied(const ItemMatrix& items, const Search& search, const ItemSet& allowed,
                      float score) {
  return Searcher(items, search, allowed, kNoDeadline).CountTied(score);
}

}  // namespace potluck
