#include "core/train/als/row_solver.h"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/train/als/row_solver.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace potluck::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming): Highway names it.
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, kFactorsPerLine>;

constexpr int kSteps = 3;
constexpr float kSolved = 1e-20F;  // A squared gradient below which a step would divide 0 by 0.

HWY_INLINE float DotOf(const float* left, const float* right, std::size_t width) {
  const Floats floats;
  auto sum = hn::Zero(floats);
  for (std::size_t at = 0; at < width; at += hn::Lanes(floats)) {
    sum = hn::MulAdd(hn::Load(floats, left + at), hn::Load(floats, right + at), sum);
  }
  return hn::GetLane(hn::SumOfLanes(floats, sum));
}

// result = scale × scaled + added
HWY_INLINE void ScaleAndAdd(float scale, const float* scaled, const float* added, std::size_t width,
                            float* result) {
  const Floats floats;
  for (std::size_t at = 0; at < width; at += hn::Lanes(floats)) {
    hn::Store(hn::MulAdd(hn::Set(floats, scale), hn::Load(floats, scaled + at),
                         hn::Load(floats, added + at)),
              floats, result + at);
  }
}

// Adds ((c - 1) y·x - target × c) y to `sum` for each of kCount entries. Taking several at once
// hides the latency of their dot products.
template <std::size_t kCount>
HWY_INLINE void AddEntries(const AlsEntry* entries, const float* others, std::size_t width,
                           const float* x, float target, float* sum) {
  const Floats floats;
  std::array<const float*, kCount> rows;
  std::array<hn::Vec<Floats>, kCount> weights;
#pragma GCC unroll 8
  for (std::size_t k = 0; k < kCount; ++k) {
    rows[k] = others + entries[k].other * width;
    weights[k] = hn::Zero(floats);
  }
  for (std::size_t at = 0; at < width; at += hn::Lanes(floats)) {
    const auto own = hn::Load(floats, x + at);
#pragma GCC unroll 8
    for (std::size_t k = 0; k < kCount; ++k) {
      weights[k] = hn::MulAdd(own, hn::Load(floats, rows[k] + at), weights[k]);
    }
  }
#pragma GCC unroll 8
  for (std::size_t k = 0; k < kCount; ++k) {
    const float extra = entries[k].extra_confidence;
    weights[k] = hn::MulSub(hn::Set(floats, extra), hn::SumOfLanes(floats, weights[k]),
                            hn::Set(floats, target * (1 + extra)));
  }
  for (std::size_t at = 0; at < width; at += hn::Lanes(floats)) {
    auto total = hn::Load(floats, sum + at);
#pragma GCC unroll 8
    for (std::size_t k = 0; k < kCount; ++k) {
      total = hn::MulAdd(weights[k], hn::Load(floats, rows[k] + at), total);
    }
    hn::Store(total, floats, sum + at);
  }
}

// result = A x - target × b
HWY_INLINE void Apply(std::span<const AlsEntry> entries, const float* others, std::size_t width,
                      const float* x, float target, float* result) {
  ScaleAndAdd(0, x, x, width, result);
  std::size_t done = 0;
  for (; done + 8 <= entries.size(); done += 8) {
    AddEntries<8>(&entries[done], others, width, x, target, result);
  }
  for (; done + 2 <= entries.size(); done += 2) {
    AddEntries<2>(&entries[done], others, width, x, target, result);
  }
  if (done < entries.size()) AddEntries<1>(&entries[done], others, width, x, target, result);
}

void ImproveRow(std::span<const AlsEntry> entries, const float* others, std::size_t width,
                float* solution, float* gradient, float* direction, float* applied) {
  Apply(entries, others, width, solution, /*target=*/1, gradient);
  float kept = 0;
  float before = DotOf(gradient, gradient, width);
  for (int step = 0; step < kSteps && before >= kSolved; ++step) {
    ScaleAndAdd(kept, direction, gradient, width, direction);
    Apply(entries, others, width, direction, /*target=*/0, applied);
    const float length = before / DotOf(direction, applied, width);
    ScaleAndAdd(-length, direction, solution, width, solution);
    ScaleAndAdd(-length, applied, gradient, width, gradient);
    const float after = DotOf(gradient, gradient, width);
    kept = after / before;
    before = after;
  }
}

}  // namespace
}  // namespace potluck::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace potluck {

HWY_EXPORT(ImproveRow);

void AlsRowSolver::Improve(std::span<const AlsEntry> entries, std::span<FactorLine> solution) {
  HWY_DYNAMIC_DISPATCH(ImproveRow)(
      entries, others_.front().data(), solution.size() * kFactorsPerLine, solution.front().data(),
      gradient_.front().data(), direction_.front().data(), applied_.front().data());
}

}  // namespace potluck
#endif
