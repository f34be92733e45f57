// Arithmetic on single vectors, with rounding errors that a search can rely on.

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace potluck {

// Cannot overflow, and gives the same bits with every compiler and instruction set.
double Dot(std::span<const float> left, std::span<const float> right);

// Asks for a row that will be needed soon, since waiting for scattered rows in turn is slow.
template <typename T>
[[gnu::always_inline]] inline void Prefetch(std::span<T> row) {
  constexpr std::size_t kCacheLine = 64;
  const std::span<const std::byte> bytes = std::as_bytes(row);
  for (std::size_t at = 0; at < bytes.size(); at += kCacheLine) __builtin_prefetch(&bytes[at]);
  if (!bytes.empty()) __builtin_prefetch(&bytes.back());
}

bool IsZero(std::span<const float> values);

// A float that is no less than `value`, which is not negative.
float RoundUp(double value);

// No less than the Euclidean length.
float LengthAtMost(std::span<const float> values);

// The code of zero.
inline constexpr int kZeroCode = 128;

// The most that a code is off by, in steps: a half, and room for the rounding of floats.
inline constexpr float kCodeError = 0.501F;

// Writes codes such that value ≈ (code - kZeroCode) · step, and returns the step. No code is
// further than `reach`, at most 127, from kZeroCode.
float Quantise(std::span<const float> values, int reach, std::span<std::uint8_t> codes);

}  // namespace potluck
