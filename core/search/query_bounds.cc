#include "core/search/query_bounds.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "core/search/vector_math.h"

namespace potluck {
namespace {

// Scores of this magnitude leave ample room below the largest float.
constexpr double kLargestMagnitude = 1e30;

// Covers products that underflow, whose error is not relative to their size.
constexpr double kLeastSlack = 1e-30;

// With q and x for query and item, and q' and x' for what their codes stand for,
// q·x - q'·x' = q'·(x - x') + (q - q')·x. Hölder's inequality bounds both terms.
CodedBlock Encode(const BlockTiles& items, std::span<const float> factors) {
  std::vector<std::uint8_t> codes(factors.size());
  CodedBlock block{.items = &items,
                   .step = Quantise(factors, QueryReach(), codes),
                   .length = LengthAtMost(factors)};
  block.codes.resize(items.quads());
  int absolute_sum = 0;
  double squared_error = 0;
  for (std::size_t column = 0; column < factors.size(); ++column) {
    const int code = codes[column] - kZeroCode;
    block.codes[column / kQuadSize][column % kQuadSize] = static_cast<std::int8_t>(code);
    block.code_sum += code;
    absolute_sum += std::abs(code);
    const double error = factors[column] - code * double{block.step};
    squared_error += error * error;
  }
  block.error_per_step = RoundUp(double{kCodeError} * block.step * absolute_sum);
  block.error_per_length = RoundUp(std::sqrt(squared_error));
  return block;
}

void AddScaled(float weight, std::span<const float> values, std::span<float> sums) {
#pragma omp simd
  for (std::size_t at = 0; at < sums.size(); ++at) sums[at] += weight * values[at];
}

}  // namespace

std::optional<QueryBounds> QueryBounds::Of(const ItemTiles& tiles, const Query& query,
                                           const ItemSet& allowed) {
  QueryBounds bounds;
  CodedQuery& coded = bounds.coded_;
  bounds.ceilings_.resize(tiles.count());
  double magnitude = bounds.AddBoosts(tiles, query.boosts, allowed);
  magnitude += bounds.AddFactors(tiles, query.factors);
  magnitude += bounds.AddBiases(tiles, query.bias_weights);
  magnitude += std::abs(query.offset);
  if (std::isnan(magnitude) || magnitude > kLargestMagnitude) return std::nullopt;

  // Every operation on a bound is off by half an epsilon of a value within a few magnitudes.
  const auto operations =
      static_cast<double>(10 * coded.blocks.size() + 4 * coded.biases.size() + 4);
  coded.slack = static_cast<float>(
      4 * operations * std::numeric_limits<float>::epsilon() * magnitude + kLeastSlack);
  coded.offset = query.offset;
  for (float& ceiling : bounds.ceilings_) ceiling += query.offset + coded.slack;
  return bounds;
}

SlotMask QueryBounds::Bound(std::size_t tile, SlotMask wanted, float floor,
                            TileBounds& bounds) const {
  static constexpr TileValues kNoBoosts{};
  if (first_boosts_[tile] == 0) return BoundTile(coded_, tile, kNoBoosts, wanted, floor, bounds);
  TileValues boosts = kNoBoosts;
  for (std::uint32_t link = first_boosts_[tile]; link != 0; link = boosts_[link - 1].next) {
    boosts[boosts_[link - 1].slot] = boosts_[link - 1].amount;
  }
  return BoundTile(coded_, tile, boosts, wanted, floor, bounds);
}

double QueryBounds::AddFactors(const ItemTiles& tiles, std::span<const float> factors) {
  double magnitude = 0;
  for (const BlockTiles& items : tiles.blocks) {
    if (IsZero(items.Of(factors))) continue;
    const CodedBlock& block = coded_.blocks.emplace_back(Encode(items, items.Of(factors)));
    AddScaled(block.length, items.tile_lengths, ceilings_);  // By the Cauchy-Schwarz inequality.
    magnitude += (double{block.length} + block.error_per_step) * items.longest;
  }
  return magnitude;
}

double QueryBounds::AddBiases(const ItemTiles& tiles, std::span<const float> weights) {
  double magnitude = 0;
  for (std::size_t row = 0; row < weights.size(); ++row) {
    const float weight = weights[row];
    if (weight == 0) continue;
    const BiasTiles& items = tiles.biases[row];
    coded_.biases.push_back({&items, weight});
    AddScaled(weight, weight > 0 ? items.highest : items.lowest, ceilings_);
    magnitude += std::abs(double{weight}) * items.largest;
  }
  return magnitude;
}

// Must come first, while the ceilings are zero: it raises each to its tile's largest boost.
double QueryBounds::AddBoosts(const ItemTiles& tiles, std::span<const Boost> boosts,
                              const ItemSet& allowed) {
  first_boosts_.resize(tiles.count());
  boosts_.resize(boosts.size());
  std::uint32_t count = 0;
  float largest = 0;
  for (const Boost& boost : boosts) {
    if (!allowed.Contains(boost.item)) continue;
    const std::uint32_t position = tiles.positions[Ordinal(boost.item)];
    const std::size_t tile = position / kTileSize;
    boosts_[count] = {.next = first_boosts_[tile],
                      .slot = static_cast<std::uint32_t>(position % kTileSize),
                      .amount = boost.amount};
    first_boosts_[tile] = ++count;
    ceilings_[tile] = std::max(ceilings_[tile], boost.amount);
    largest = std::max(largest, std::abs(boost.amount));
  }
  return largest;
}

}  // namespace potluck
