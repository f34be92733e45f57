#include "core/search/vector_math.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>

namespace potluck {

// A product of two floats is exact as a double, so the sum does not depend on whether the compiler
// fuses its operations. Independent lanes let it vectorise without reordering them.
double Dot(std::span<const float> left, std::span<const float> right) {
  constexpr std::size_t kLanes = 8;
  std::array<double, kLanes> lanes{};
  std::size_t at = 0;
  for (; at + kLanes <= left.size(); at += kLanes) {
#pragma GCC unroll kLanes
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      lanes[lane] += double{left[at + lane]} * right[at + lane];
    }
  }
  double sum = 0;
  for (; at < left.size(); ++at) sum += double{left[at]} * right[at];
  return sum + (((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) +
                ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7])));
}

bool IsZero(std::span<const float> values) {
  return std::ranges::all_of(values, [](float value) { return value == 0; });
}

float RoundUp(double value) {
  const auto nearest = static_cast<float>(value);
  return nearest >= value ? nearest
                          : std::nextafter(nearest, std::numeric_limits<float>::infinity());
}

float LengthAtMost(std::span<const float> values) {
  return RoundUp(std::sqrt(Dot(values, values)));
}

float Quantise(std::span<const float> values, int reach, std::span<std::uint8_t> codes) {
  float largest = 0;
#pragma omp simd reduction(max : largest)
  // NOLINTNEXTLINE(modernize-loop-convert): the pragma needs an index.
  for (std::size_t at = 0; at < values.size(); ++at) {
    const float size = std::abs(values[at]);
    largest = size > largest ? size : largest;
  }
  // The inverse of a subnormal step would be infinite.
  const float step =
      std::max(largest / static_cast<float>(reach), std::numeric_limits<float>::min());
  const float inverse = 1 / step;
  constexpr float kZeroAndAHalf = kZeroCode + 0.5F;  // So that truncating rounds to the nearest.
#pragma omp simd
  for (std::size_t at = 0; at < values.size(); ++at) {
    codes[at] = static_cast<std::uint8_t>(values[at] * inverse + kZeroAndAHalf);
  }
  return largest == 0 ? 0 : step;
}

}  // namespace potluck
