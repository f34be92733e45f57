// A trained model: everything that a request needs, apart from its members.

#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "core/data/catalogue.h"
#include "core/data/matrix.h"
#include "core/data/time.h"
#include "core/model/attention.h"
#include "core/model/catalogue_index.h"
#include "core/model/signal.h"
#include "core/model/time_svd.h"
#include "core/search/item_matrix.h"
#include "potluck/store/report.pb.h"
#include "potluck/v1/recommender.pb.h"

namespace potluck {

// The item matrix's blocks of factors, in order. A model that was not trained has no columns.
enum class Block { kCagr, kAls, kTimeSvd };
inline constexpr std::size_t kBlockCount = 3;

// The item matrix's rows of biases. One row for each timeSVD++ bin follows them.
enum class Bias { kCagr, kTimeSvd, kPopularity, kOutingShare, kRecentPopularity };
inline constexpr std::size_t kBiasCount = 5;

// Turns the mean vector of some liked items into a taste, within one block.
struct TasteMap {
  Matrix map;        // Square, as wide as the block.
  float length = 0;  // That of a typical trained taste.

  bool operator==(const TasteMap&) const = default;
};

// What a request gets when it does not say.
struct Defaults {
  v1::Aggregation aggregation = v1::AGGREGATION_AVERAGE;  // For the blend.
  v1::SeenPolicy seen_policy = v1::SEEN_POLICY_KEEP;
};

// Passive data, never changed once it is served.
struct Model {
  std::uint64_t version = 0;  // Given by the store.
  Catalogue catalogue;        // In the byte order of the ids.
  CatalogueIndex index;       // Derived from `catalogue`.
  ItemMatrix items;
  std::optional<Attention> attention;      // Absent without outings.
  std::optional<RatingTimeline> timeline;  // Absent without ratings.
  std::vector<TasteMap> taste_maps;        // One for each Block.
  SignalWeights blend{};
  Defaults defaults;
  float liked_from = 0;     // The lowest rating that is a positive.
  Time end_time = kNoTime;  // That of the newest training event.
  store::TrainingReport report;
};

inline std::size_t WidthOf(const Model& model, Block block) {
  return model.items.block_widths()[Ordinal(block)];
}

// The part of `factors` that belongs to `block`. `factors` is laid out like an item's, as far as
// it goes: a member's taste ends before the timeSVD++ block.
template <typename Float>
std::span<Float> BlockOf(const Model& model, Block block, std::span<Float> factors) {
  const std::span<const std::size_t> before = model.items.block_widths().first(Ordinal(block));
  return factors.subspan(std::reduce(before.begin(), before.end()), WidthOf(model, block));
}

}  // namespace potluck
