#include "core/search/top_n.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "core/search/best_items.h"
#include "core/search/bias_scan.h"
#include "core/search/contender_scan.h"
#include "core/search/kernels.h"
#include "core/search/search_bounds.h"
#include "core/search/vector_math.h"

namespace potluck {
namespace {

using List = std::vector<ScoredItem>;

// Scoring one item exactly costs about as much as scanning this many.
constexpr std::size_t kScannedPerScored = 48;

// More tasks than this would push each other's queries out of the cache.
constexpr std::size_t kTasksPerPass = 64;

// So many tiles stay in the second cache while each task takes its turn on them.
constexpr std::size_t kTilesPerTurn = 32;

// Looks at the clock once in so many steps, a step being one query on one tile or one item.
class DeadlineWatch {
 public:
  explicit DeadlineWatch(Deadline deadline) : deadline_(deadline) {}

  // Counts a step for each query, and says whether there is time for them.
  bool AllowsStep(const Search& search) {
    if (!expired_ && steps_ >= kStepsPerLook) {
      steps_ = 0;
      expired_ = std::chrono::system_clock::now() > deadline_;
    }
    steps_ += search.queries.size();
    return !expired_;
  }

  bool expired() const { return expired_; }

 private:
  static constexpr std::size_t kStepsPerLook = 1024;

  Deadline deadline_;
  std::size_t steps_ = kStepsPerLook;
  bool expired_ = false;
};

bool IsFew(std::size_t count, const ItemMatrix& items) {
  return count * kScannedPerScored < items.size();
}

bool HasFactors(const Search& search) {
  return !std::ranges::all_of(search.queries, IsZero, &Query::factors);
}

// One pass over the items. Each task goes by whichever of three methods suits it: scoring each of
// a few items, a BiasScan, or bounding all items and scoring those that the bounds leave in doubt.
class Pass {
 public:
  Pass(const ItemMatrix& items, DeadlineWatch& watch) : items_(items), watch_(watch) {}

  // `list` is filled by the time that Finish returns, unless the deadline passes.
  void Add(SearchTask task, List& list) {
    const std::size_t allowed_count = task.allowed->Count();
    task.limit = std::min(task.limit, allowed_count);
    if (task.limit == 0) return;
    const bool few = IsFew(allowed_count, items_);
    if (!few && !HasFactors(*task.search)) {
      list = ByBiases(task);
    } else if (auto bounds = few ? std::nullopt
                                 : SearchBounds::Of(items_.tiles(), *task.search, *task.allowed)) {
      Scan& scan = scans_.emplace_back(
          Scan{task, {items_.tiles(), *std::move(bounds), *task.allowed, task.limit}, &list});
      for (const std::size_t tile : scan.contenders.PromisingTiles()) Advance(scan, tile);
    } else {
      list = ByScoringAll(task);
    }
  }

  void Finish() {
    const std::size_t tiles = scans_.empty() ? 0 : items_.tiles().count();
    for (std::size_t first = 0; first < tiles; first += kTilesPerTurn) {
      const std::size_t last = std::min(first + kTilesPerTurn, tiles);
      for (Scan& scan : scans_) {
        for (std::size_t tile = first; tile < last; ++tile) Advance(scan, tile);
      }
    }
    for (Scan& scan : scans_) *scan.list = BestOf(std::move(scan.contenders).Take(), scan.task);
  }

 private:
  struct Scan {
    SearchTask task;
    ContenderScan contenders;
    List* list;
  };

  void Advance(Scan& scan, std::size_t tile) {
    if (scan.contenders.Needs(tile) && watch_.AllowsStep(*scan.task.search)) {
      scan.contenders.Read(tile);
    }
  }

  void Offer(ItemIndex item, const Search& search, BestItems& best) {
    if (watch_.AllowsStep(search)) best.Offer({item, Score(items_, search, item)});
  }

  List BestOf(std::span<const ScoredItem> contenders, const SearchTask& task) {
    for (const ScoredItem& one : contenders) Prefetch(items_.factors().Row(Ordinal(one.item)));
    BestItems best(task.limit);
    for (const ScoredItem& contender : contenders) {
      if (contender.score < best.floor()) break;
      Offer(contender.item, *task.search, best);
    }
    return std::move(best).Take();
  }

  List ByScoringAll(const SearchTask& task) {
    BestItems best(task.limit);
    task.allowed->ForEach([&](ItemIndex item) { Offer(item, *task.search, best); });
    return std::move(best).Take();
  }

  List ByBiases(const SearchTask& task) {
    constexpr float kInfinity = std::numeric_limits<float>::infinity();
    const std::span<const std::uint64_t> words = task.allowed->words();
    BiasScan scan(items_, *task.search);
    BestItems best(task.limit);
    float needed = -kInfinity;
    for (std::size_t word = 0; word < words.size() && watch_.AllowsStep(*task.search); ++word) {
      const TileValues& scores = scan.ScoreWord(word);
      const SlotMask slots = SlotsAtLeast(scores, needed) & words[word];
      if (slots == 0) continue;
      ForEachSlot(slots, [&](std::size_t slot) {
        best.Offer({static_cast<ItemIndex>(word * kTileSize + slot), scores[slot]});
      });
      // Later items lose ties, so they must beat the floor.
      if (best.floor() > -kInfinity) needed = std::nextafter(best.floor(), kInfinity);
    }
    return std::move(best).Take();
  }

  const ItemMatrix& items_;
  DeadlineWatch& watch_;
  std::vector<Scan> scans_;
};

std::size_t CountTiedByBiases(const ItemMatrix& items, const Search& search, const ItemSet& allowed,
                              float score) {
  BiasScan scan(items, search);
  std::size_t tied = 0;
  for (std::size_t word = 0; word < allowed.words().size(); ++word) {
    const TileValues& scores = scan.ScoreWord(word);
    tied += static_cast<std::size_t>(std::popcount(
        SlotsAtLeast(scores, score) & SlotsAtMost(scores, score) & allowed.words()[word]));
  }
  return tied;
}

}  // namespace

absl::StatusOr<List> TopN(const ItemMatrix& items, const Search& search, const ItemSet& allowed,
                          std::size_t limit, Deadline deadline) {
  const SearchTask task{&search, &allowed, limit};
  absl::StatusOr<std::vector<List>> lists = TopNOfEach(items, {&task, 1}, deadline);
  if (!lists.ok()) return lists.status();
  return std::move(lists->front());
}

absl::StatusOr<std::vector<List>> TopNOfEach(const ItemMatrix& items,
                                             std::span<const SearchTask> tasks, Deadline deadline) {
  DeadlineWatch watch(deadline);
  std::vector<List> lists(tasks.size());
  for (std::size_t first = 0; first < tasks.size(); first += kTasksPerPass) {
    Pass pass(items, watch);
    for (std::size_t task = first; task < std::min(first + kTasksPerPass, tasks.size()); ++task) {
      pass.Add(tasks[task], lists[task]);
    }
    pass.Finish();
    if (watch.expired()) return absl::DeadlineExceededError("the deadline passed during a search");
  }
  return lists;
}

std::size_t CountTied(const ItemMatrix& items, const Search& search, const ItemSet& allowed,
                      float score) {
  const bool few = IsFew(allowed.Count(), items);
  if (!few && !HasFactors(search)) return CountTiedByBiases(items, search, allowed, score);
  std::size_t tied = 0;
  const auto count = [&](ItemIndex item) {
    if (allowed.Contains(item) && Score(items, search, item) == score) ++tied;
  };
  const std::optional<SearchBounds> bounds =
      few ? std::nullopt : SearchBounds::Of(items.tiles(), search, allowed);
  if (!bounds) {
    allowed.ForEach(count);
    return tied;
  }
  TileBounds scores;
  for (std::size_t tile = 0; tile < items.tiles().count(); ++tile) {
    const SlotMask slots = bounds->Bound(tile, items.tiles().FilledSlots(tile), score, scores);
    if (slots == 0) continue;
    ForEachSlot(slots & SlotsAtMost(scores.lower, score),
                [&](std::size_t slot) { count(items.tiles().ItemsOf(tile)[slot]); });
  }
  return tied;
}

}  // namespace potluck
