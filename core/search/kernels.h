// The inner loops of a scan. Each runs on the best instruction set that the processor has.

#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/search/item_tiles.h"

namespace potluck {

// One block of a query's factors, quantised: factor ≈ code · step.
struct CodedBlock {
  const BlockTiles* items = nullptr;
  std::vector<std::array<std::int8_t, kQuadSize>> codes;
  std::int32_t code_sum = 0;
  float step = 0;
  float length = 0;  // No less than that of the factors.
  // The product of the codes is off by no more than error_per_step · the item's step, from
  // rounding the item, plus error_per_length · the item's length, from rounding the query.
  float error_per_step = 0;
  float error_per_length = 0;
};

struct WeightedBias {
  const BiasTiles* items = nullptr;
  float weight = 0;
};

// A query without its boosts and its zeros.
struct CodedQuery {
  std::vector<CodedBlock> blocks;
  std::vector<WeightedBias> biases;
  float offset = 0;
  float slack = 0;  // Covers all rounding of floats.
};

// Each slot's score lies between these.
struct TileBounds {
  TileValues lower;
  TileValues upper;
};

// The largest magnitude that a query's codes may have.
int QueryReach();

// Bounds every slot's score, given its boost, and returns the `wanted` slots that may score `floor`
// or more. Only their bounds are tight: a strip's codes are read no further once it has none left.
SlotMask BoundTile(const CodedQuery& query, std::size_t tile, const TileValues& boosts,
                   SlotMask wanted, float floor, TileBounds& bounds);

SlotMask SlotsAtLeast(const TileValues& values, float floor);
SlotMask SlotsAtMost(const TileValues& values, float ceiling);

template <typename Visit>
void ForEachSlot(SlotMask slots, const Visit& visit) {
  for (; slots != 0; slots &= slots - 1) visit(static_cast<std::size_t>(std::countr_zero(slots)));
}

}  // namespace potluck
