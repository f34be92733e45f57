#include "core/search/kernels.h"

#include <bit>
#include <cmath>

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

// A lane holds one slot.
using Floats = hn::CappedTag<float, kStripSize>;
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

// The dot product of the query's codes with those of a vector of positions.
HWY_INLINE IntVector MultiplyCodes(const CodedBlock& block, std::size_t position) {
  const Ints ints;
  const std::size_t quads = block.codes.size();
  const StripCodes* const strip = &block.items->codes[position / kStripSize * quads];
  const auto add = [&](IntVector sum, std::size_t quad) HWY_ATTR {
    const auto* const items = reinterpret_cast<const std::int32_t*>(&strip[quad]);
    return AddProducts(sum, hn::Load(ints, items + position % kStripSize),
                       hn::Set(ints, std::bit_cast<std::int32_t>(block.codes[quad])));
  };
  // Four sums at once hide the latency of the multiplication.
  IntVector sum0 = hn::Set(ints, -kZeroCode * block.code_sum);
  IntVector sum1 = hn::Zero(ints);
  IntVector sum2 = sum1;
  IntVector sum3 = sum1;
  std::size_t quad = 0;
  for (; quad + 4 <= quads; quad += 4) {
    sum0 = add(sum0, quad);
    sum1 = add(sum1, quad + 1);
    sum2 = add(sum2, quad + 2);
    sum3 = add(sum3, quad + 3);
  }
  for (; quad < quads; ++quad) sum0 = add(sum0, quad);
  return hn::Add(hn::Add(sum0, sum1), hn::Add(sum2, sum3));
}

// Reads no factors: each block counts as ± the product of the lengths (Cauchy-Schwarz).
HWY_INLINE void BoundByLengths(const CodedQuery& query, std::size_t tile, const TileValues& boosts,
                               TileBounds& bounds) {
  const Floats floats;
  float base = query.offset;
  float error = query.slack;
  for (const auto [items, weight] : query.biases) {
    base += weight * items->lowest[tile];
    error += kCodeError * std::abs(weight * items->steps[tile]);
  }
  for (std::size_t slot = 0; slot < kTileSize; slot += hn::Lanes(floats)) {
    auto sum = hn::Add(hn::Set(floats, base), hn::Load(floats, &boosts[slot]));
    for (const auto [items, weight] : query.biases) {
      const auto codes = hn::Load(hn::Rebind<std::uint8_t, Floats>(), &items->codes[tile][slot]);
      sum = hn::MulAdd(hn::Set(floats, weight * items->steps[tile]),
                       hn::ConvertTo(floats, hn::PromoteTo(Ints(), codes)), sum);
    }
    auto doubt = hn::Set(floats, error);
    for (const CodedBlock& block : query.blocks) {
      doubt = hn::MulAdd(hn::Set(floats, block.length),
                         hn::Load(floats, &block.items->lengths[tile][slot]), doubt);
    }
    hn::Store(hn::Sub(sum, doubt), floats, &bounds.lower[slot]);
    hn::Store(hn::Add(sum, doubt), floats, &bounds.upper[slot]);
  }
}

// For a vector of slots, puts the product of one block's codes in the place of its lengths'.
HWY_INLINE void Tighten(const CodedBlock& block, std::size_t tile, std::size_t slot,
                        TileBounds& bounds) {
  const Floats floats;
  const auto product = hn::ConvertTo(floats, MultiplyCodes(block, tile * kTileSize + slot));
  const auto step = hn::Load(floats, &block.items->steps[tile][slot]);
  const auto length = hn::Load(floats, &block.items->lengths[tile][slot]);
  const auto estimate = hn::Mul(product, hn::Mul(step, hn::Set(floats, block.step)));
  const auto error = hn::MulAdd(step, hn::Set(floats, block.error_per_step),
                                hn::Mul(length, hn::Set(floats, block.error_per_length)));
  const auto gained = hn::MulSub(length, hn::Set(floats, block.length), error);
  float* const lower = &bounds.lower[slot];
  float* const upper = &bounds.upper[slot];
  hn::Store(hn::Add(hn::Load(floats, lower), hn::Add(estimate, gained)), floats, lower);
  hn::Store(hn::Add(hn::Load(floats, upper), hn::Sub(estimate, gained)), floats, upper);
}

template <typename Mask>
HWY_INLINE SlotMask ToSlots(Mask mask, std::size_t first_slot) {
  std::array<std::uint8_t, sizeof(SlotMask)> bytes{};
  hn::StoreMaskBits(Floats(), mask, bytes.data());
  return (bytes[0] | SlotMask{bytes[1]} << 8) << first_slot;
}

// Without VNNI, x86 adds pairs of products in 16 bits, and 2 · 255 · 64 is the most that fits.
int QueryReach() { return HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2 ? 64 : 127; }

inline SlotMask SlotsAtLeast(const TileValues& values, float floor) {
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

SlotMask BoundTile(const CodedQuery& query, std::size_t tile, const TileValues& boosts,
                   SlotMask wanted, float floor, TileBounds& bounds) {
  const std::size_t lanes = hn::Lanes(Floats());
  const SlotMask vector_of_slots = (SlotMask{1} << lanes) - 1;
  BoundByLengths(query, tile, boosts, bounds);
  wanted &= HWY_NAMESPACE::SlotsAtLeast(bounds.upper, floor);
  for (const CodedBlock& block : query.blocks) {
    if (wanted == 0) break;
    // Unlike a search for the next bit, a branch lets the loads start before `wanted` is known.
    for (std::size_t slot = 0; slot < kTileSize; slot += lanes) {
      if ((wanted >> slot & vector_of_slots) != 0) Tighten(block, tile, slot, bounds);
    }
    wanted &= HWY_NAMESPACE::SlotsAtLeast(bounds.upper, floor);
  }
  return wanted;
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

SlotMask BoundTile(const CodedQuery& query, std::size_t tile, const TileValues& boosts,
                   SlotMask wanted, float floor, TileBounds& bounds) {
  return HWY_DYNAMIC_DISPATCH(BoundTile)(query, tile, boosts, wanted, floor, bounds);
}

SlotMask SlotsAtLeast(const TileValues& values, float floor) {
  return HWY_DYNAMIC_DISPATCH(SlotsAtLeast)(values, floor);
}

SlotMask SlotsAtMost(const TileValues& values, float ceiling) {
  return HWY_DYNAMIC_DISPATCH(SlotsAtMost)(values, ceiling);
}

}  // namespace potluck
#endif
