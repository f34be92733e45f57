#include "core/search/kernels.h"

#include <bit>

#include "core/search/vector_math.h"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/search/kernels.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace potluck::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming): Highway names it.
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A lane holds one slot. Four vectors must fit in a tile.
using Floats = hn::CappedTag<float, kTileSize / 4>;
using Ints = hn::Rebind<std::int32_t, Floats>;
using IntVector = hn::Vec<Ints>;

// Adds to each lane the products of its four unsigned bytes in `items` and its four signed bytes
// in `query`. Highway 1.0 has no such operation.
HWY_INLINE IntVector AddProducts(IntVector sum, IntVector items, IntVector query) {
#if HWY_TARGET == HWY_AVX3_DL
  // Highway checks for AVX-512 VNNI before it picks this target, but does not enable the intrinsic.
  asm("vpdpbusd %2, %1, %0" : "+v"(sum.raw) : "v"(items.raw), "v"(query.raw));
  return sum;
#elif HWY_TARGET == HWY_AVX3
  const __m512i pairs = _mm512_maddubs_epi16(items.raw, query.raw);
  return hn::Add(sum, IntVector{_mm512_madd_epi16(pairs, _mm512_set1_epi16(1))});
#elif HWY_TARGET == HWY_AVX2
  const __m256i pairs = _mm256_maddubs_epi16(items.raw, query.raw);
  return hn::Add(sum, IntVector{_mm256_madd_epi16(pairs, _mm256_set1_epi16(1))});
#elif HWY_TARGET == HWY_SCALAR
  const auto item_bytes = std::bit_cast<std::array<std::uint8_t, kQuadSize> >(items.raw);
  const auto query_bytes = std::bit_cast<std::array<std::int8_t, kQuadSize> >(query.raw);
  for (std::size_t byte = 0; byte < kQuadSize; ++byte) {
    sum.raw += item_bytes[byte] * query_bytes[byte];
  }
  return sum;
#else
  const hn::Repartition<std::int16_t, Ints> shorts;
  const auto item_pairs = hn::BitCast(shorts, items);
  const auto query_pairs = hn::BitCast(shorts, query);
  const auto byte = hn::Set(shorts, 0xff);
  IntVector second = hn::Zero(Ints());
  IntVector first = hn::ReorderWidenMulAccumulate(Ints(), hn::And(item_pairs, byte),
                                                  hn::ShiftRight<8>(hn::ShiftLeft<8>(query_pairs)),
                                                  hn::Zero(Ints()), second);
  first = hn::ReorderWidenMulAccumulate(Ints(), hn::And(hn::ShiftRight<8>(item_pairs), byte),
                                        hn::ShiftRight<8>(query_pairs), first, second);
  return hn::Add(sum, hn::RearrangeToOddPlusEven(first, second));
#endif
}

// The dot product of the query's codes with each slot's.
HWY_INLINE void MultiplyCodes(const CodedBlock& block, std::size_t tile, std::int32_t* products) {
  const Ints ints;
  const std::size_t lanes = hn::Lanes(ints);
  const std::size_t quads = block.codes.size();
  const TileCodes* const codes = &block.items->codes[tile * quads];
  for (std::size_t slot = 0; slot < kTileSize; slot += 4 * lanes) {
    // Four sums at once hide the latency of the multiplication.
    IntVector sum0 = hn::Set(ints, -kZeroCode * block.code_sum);
    IntVector sum1 = sum0;
    IntVector sum2 = sum0;
    IntVector sum3 = sum0;
    for (std::size_t quad = 0; quad < quads; ++quad) {
      const IntVector query = hn::Set(ints, std::bit_cast<std::int32_t>(block.codes[quad]));
      const auto* const items = reinterpret_cast<const std::int32_t*>(&codes[quad][slot]);
      sum0 = AddProducts(sum0, hn::Load(ints, items), query);
      sum1 = AddProducts(sum1, hn::Load(ints, items + lanes), query);
      sum2 = AddProducts(sum2, hn::Load(ints, items + 2 * lanes), query);
      sum3 = AddProducts(sum3, hn::Load(ints, items + 3 * lanes), query);
    }
    hn::Store(sum0, ints, products + slot);
    hn::Store(sum1, ints, products + slot + lanes);
    hn::Store(sum2, ints, products + slot + 2 * lanes);
    hn::Store(sum3, ints, products + slot + 3 * lanes);
  }
}

HWY_INLINE void AddBlock(const CodedBlock& block, std::size_t tile, TileBounds& bounds) {
  alignas(TileValues) std::array<std::int32_t, kTileSize> products;
  MultiplyCodes(block, tile, products.data());
  const Floats floats;
  const auto query_step = hn::Set(floats, block.step);
  const auto error_per_step = hn::Set(floats, block.error_per_step);
  const auto query_error = hn::Set(floats, block.error_per_length * block.items->lengths[tile]);
  const TileValues& steps = block.items->steps[tile];
  for (std::size_t slot = 0; slot < kTileSize; slot += hn::Lanes(floats)) {
    const auto step = hn::Load(floats, &steps[slot]);
    const auto product = hn::ConvertTo(floats, hn::Load(Ints(), &products[slot]));
    const auto estimate = hn::Mul(product, hn::Mul(step, query_step));
    const auto error = hn::MulAdd(step, error_per_step, query_error);
    float* const lower = &bounds.lower[slot];
    float* const upper = &bounds.upper[slot];
    hn::Store(hn::Add(hn::Load(floats, lower), hn::Sub(estimate, error)), floats, lower);
    hn::Store(hn::Add(hn::Load(floats, upper), hn::Add(estimate, error)), floats, upper);
  }
}

template <typename Mask>
HWY_INLINE SlotMask ToSlots(Mask mask, std::size_t first_slot) {
  std::array<std::uint8_t, sizeof(SlotMask)> bytes{};
  hn::StoreMaskBits(Floats(), mask, bytes.data());
  return (bytes[0] | SlotMask{bytes[1]} << 8) << first_slot;
}

// Without VNNI, x86 adds pairs of products in 16 bits, and 2 · 255 · 64 is the most that fits.
int QueryReach() { return HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2 ? 64 : 127; }

void BoundTile(const CodedQuery& query, std::size_t tile, TileBounds& bounds) {
  const Floats floats;
  const auto slack = hn::Set(floats, query.slack);
  for (std::size_t slot = 0; slot < kTileSize; slot += hn::Lanes(floats)) {
    auto sum = hn::Set(floats, query.offset);
    for (const WeightedBias& bias : query.biases) {
      const auto values = hn::Load(floats, &bias.items->values[tile][slot]);
      sum = hn::MulAdd(hn::Set(floats, bias.weight), values, sum);
    }
    hn::Store(hn::Sub(sum, slack), floats, &bounds.lower[slot]);
    hn::Store(hn::Add(sum, slack), floats, &bounds.upper[slot]);
  }
  for (const CodedBlock& block : query.blocks) AddBlock(block, tile, bounds);
}

SlotMask SlotsAtLeast(const TileValues& values, float floor) {
  const Floats floats;
  SlotMask slots = 0;
  for (std::size_t slot = 0; slot < kTileSize; slot += hn::Lanes(floats)) {
    slots |= ToSlots(hn::Ge(hn::Load(floats, &values[slot]), hn::Set(floats, floor)), slot);
  }
  return slots;
}

SlotMask SlotsAtMost(const TileValues& values, float ceiling) {
  const Floats floats;
  SlotMask slots = 0;
  for (std::size_t slot = 0; slot < kTileSize; slot += hn::Lanes(floats)) {
    slots |= ToSlots(hn::Le(hn::Load(floats, &values[slot]), hn::Set(floats, ceiling)), slot);
  }
  return slots;
}

}  // namespace
}  // namespace potluck::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace potluck {

HWY_EXPORT(QueryReach);
HWY_EXPORT(BoundTile);
HWY_EXPORT(SlotsAtLeast);
HWY_EXPORT(SlotsAtMost);

int QueryReach() { return HWY_DYNAMIC_DISPATCH(QueryReach)(); }

void BoundTile(const CodedQuery& query, std::size_t tile, TileBounds& bounds) {
  HWY_DYNAMIC_DISPATCH(BoundTile)(query, tile, bounds);
}

SlotMask SlotsAtLeast(const TileValues& values, float floor) {
  return HWY_DYNAMIC_DISPATCH(SlotsAtLeast)(values, floor);
}

SlotMask SlotsAtMost(const TileValues& values, float ceiling) {
  return HWY_DYNAMIC_DISPATCH(SlotsAtMost)(values, ceiling);
}

}  // namespace potluck
#endif
