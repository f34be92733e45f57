// The copy of the items that scans read: a quarter of the size, and ordered so that most of it can
// be skipped.

#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/data/ids.h"
#include "core/data/matrix.h"

namespace potluck {

// Items are scanned a tile at a time. Position p is slot p % kTileSize of tile p / kTileSize.
inline constexpr std::size_t kTileSize = 64;

// A set of a tile's slots, a bit for each.
using SlotMask = std::uint64_t;

// Processors multiply bytes in fours, so a block's columns are stored in quads.
inline constexpr std::size_t kQuadSize = 4;

// A number for each slot of a tile.
struct alignas(64) TileValues : std::array<float, kTileSize> {};

// A tile's factors are read, or skipped, in strips of slots.
inline constexpr std::size_t kStripSize = 16;

// One quad's codes for each slot of a strip.
struct alignas(64) StripCodes : std::array<std::array<std::uint8_t, kQuadSize>, kStripSize> {};

// One block of factor columns, quantised item by item.
struct BlockTiles {
  std::size_t first_column = 0;
  std::size_t width = 0;
  std::vector<StripCodes> codes;    // By strip, then quad.
  std::vector<TileValues> steps;    // By tile.
  std::vector<TileValues> lengths;  // By tile: no less than the length of each item's vector.
  std::vector<float> tile_lengths;  // By tile: the largest of those.
  float longest = 0;

  std::size_t quads() const { return (width + kQuadSize - 1) / kQuadSize; }

  // This block's part of a whole row of factors.
  std::span<const float> Of(std::span<const float> row) const {
    return row.subspan(first_column, width);
  }
};

// One row of biases, quantised tile by tile: bias = lowest + code · step, to within half a step.
// The vectors are by tile.
struct BiasTiles {
  struct alignas(64) Codes : std::array<std::uint8_t, kTileSize> {};

  std::vector<Codes> codes;
  std::vector<float> steps;
  std::vector<float> lowest;
  std::vector<float> highest;
  float largest = 0;  // In absolute value.
};

struct ItemTiles {
  // By position. Items with long vectors, which can score highest, come first.
  std::vector<ItemIndex> items;
  std::vector<std::uint32_t> positions;  // By ItemIndex.
  std::vector<BlockTiles> blocks;
  std::vector<BiasTiles> biases;

  std::size_t count() const { return (items.size() + kTileSize - 1) / kTileSize; }

  // The items of a tile, by slot. Only the last tile can have fewer than kTileSize.
  std::span<const ItemIndex> ItemsOf(std::size_t tile) const {
    const std::size_t first = tile * kTileSize;
    return std::span(items).subspan(first, std::min(kTileSize, items.size() - first));
  }

  SlotMask FilledSlots(std::size_t tile) const {
    return ~SlotMask{0} >> (kTileSize - ItemsOf(tile).size());
  }
};

// Takes the arguments of ItemMatrix's constructor.
ItemTiles BuildTiles(const Matrix& factors, std::span<const std::size_t> block_widths,
                     const Matrix& biases);

}  // namespace potluck
