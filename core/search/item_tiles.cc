#include "core/search/item_tiles.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <utility>

#include "core/data/huge_pages.h"
#include "core/search/vector_math.h"

namespace potluck {
namespace {

constexpr int kItemReach = 127;

// The length of each item's vector in one block, by ItemIndex.
using Lengths = std::vector<float>;

Lengths MeasureLengths(const Matrix& factors, const BlockTiles& block) {
  Lengths lengths(factors.rows());
  for (std::size_t item = 0; item < lengths.size(); ++item) {
    lengths[item] = LengthAtMost(block.Of(factors.Row(item)));
  }
  return lengths;
}

// Each block counts relative to its own total, since queries give the blocks their weights.
std::vector<ItemIndex> LongestFirst(std::span<const Lengths> blocks, std::size_t item_count) {
  std::vector<std::pair<float, ItemIndex>> keyed(item_count);
  for (std::size_t item = 0; item < item_count; ++item) {
    keyed[item].second = static_cast<ItemIndex>(item);
  }
  for (const Lengths& lengths : blocks) {
    const double total = std::accumulate(lengths.begin(), lengths.end(), 0.0);
    if (!std::isnormal(total)) continue;
    for (std::size_t item = 0; item < item_count; ++item) {
      keyed[item].first -= static_cast<float>(lengths[item] / total);
    }
  }
  std::ranges::sort(keyed);
  std::vector<ItemIndex> order(item_count);
  std::ranges::transform(keyed, order.begin(), [](const auto& entry) { return entry.second; });
  return order;
}

void FillBlock(const Matrix& factors, const Lengths& lengths, const ItemTiles& tiles,
               BlockTiles& block) {
  constexpr std::size_t kFetchedAhead = 8;
  const std::size_t quads = block.quads();
  block.codes = OnHugePages<StripCodes>(tiles.count() * (kTileSize / kStripSize) * quads);
  block.steps.resize(tiles.count());
  block.lengths.resize(tiles.count());
  block.tile_lengths.resize(tiles.count());
  std::vector<std::uint8_t> codes(quads * kQuadSize, kZeroCode);
  for (std::size_t position = 0; position < tiles.items.size(); ++position) {
    if (position + kFetchedAhead < tiles.items.size()) {
      Prefetch(block.Of(factors.Row(Ordinal(tiles.items[position + kFetchedAhead]))));
    }
    const std::size_t item = Ordinal(tiles.items[position]);
    const std::size_t tile = position / kTileSize;
    const std::size_t slot = position % kTileSize;
    block.steps[tile][slot] = Quantise(block.Of(factors.Row(item)), kItemReach, codes);
    StripCodes* const strip = &block.codes[position / kStripSize * quads];
    for (std::size_t quad = 0; quad < quads; ++quad) {
      std::memcpy(strip[quad][slot % kStripSize].data(), &codes[quad * kQuadSize], kQuadSize);
    }
    block.lengths[tile][slot] = lengths[item];
    block.tile_lengths[tile] = std::max(block.tile_lengths[tile], lengths[item]);
    block.longest = std::max(block.longest, lengths[item]);
  }
}

BiasTiles TileBiases(std::span<const float> row, const ItemTiles& tiles) {
  constexpr double kLargestCode = 255;
  BiasTiles biases{.codes = std::vector<BiasTiles::Codes>(tiles.count())};
  TileValues gathered;
  for (std::size_t tile = 0; tile < tiles.count(); ++tile) {
    const std::span<const ItemIndex> items = tiles.ItemsOf(tile);
    const std::span<float> values(gathered.data(), items.size());
    std::ranges::transform(items, values.begin(),
                           [&](ItemIndex item) { return row[Ordinal(item)]; });
    const float lowest = biases.lowest.emplace_back(std::ranges::min(values));
    const float highest = biases.highest.emplace_back(std::ranges::max(values));
    biases.largest = std::max({biases.largest, -lowest, highest});
    const float step =
        biases.steps.emplace_back(RoundUp((double{highest} - lowest) / kLargestCode));
    const double inverse = step > 0 ? 1 / double{step} : 0;
    std::ranges::transform(values, biases.codes[tile].begin(), [&](double value) {
      return static_cast<std::uint8_t>(std::nearbyint((value - lowest) * inverse));
    });
  }
  return biases;
}

}  // namespace

ItemTiles BuildTiles(const Matrix& factors, std::span<const std::size_t> block_widths,
                     const Matrix& biases) {
  ItemTiles tiles;
  std::vector<Lengths> lengths;
  std::size_t column = 0;
  for (const std::size_t width : block_widths) {
    if (width == 0) continue;
    tiles.blocks.push_back({.first_column = column, .width = width});
    lengths.push_back(MeasureLengths(factors, tiles.blocks.back()));
    column += width;
  }

  tiles.items = LongestFirst(lengths, factors.rows());
  tiles.positions.resize(tiles.items.size());
  for (std::uint32_t position = 0; const ItemIndex item : tiles.items) {
    tiles.positions[Ordinal(item)] = position++;
  }

  for (std::size_t block = 0; block < tiles.blocks.size(); ++block) {
    FillBlock(factors, lengths[block], tiles, tiles.blocks[block]);
  }
  for (std::size_t row = 0; row < biases.rows(); ++row) {
    tiles.biases.push_back(TileBiases(biases.Row(row), tiles));
  }
  return tiles;
}

}  // namespace potluck
