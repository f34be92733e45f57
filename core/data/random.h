// Seeded randomness that does not depend on the standard library or on the number of threads.

#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <span>
#include <string_view>
#include <utility>

namespace potluck {

// SplitMix64's finaliser (Steele et al. 2014): every input bit affects every output bit.
constexpr std::uint64_t Mix(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

// FNV-1a. Parties and event keys are stored, so this must never change.
constexpr std::uint64_t StableHash(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return Mix(hash);
}

// A generator that costs nothing to seed, so parallel work takes one `stream` per task.
class Random {
 public:
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0)
      : state_(Mix(Mix(seed + kIncrement) + stream)) {}

  std::uint64_t Bits() { return Mix(state_ += kIncrement); }

  // Uniform in [0, 1).
  double Uniform() { return static_cast<double>(Bits() >> 11) * 0x1p-53; }

  // Uniform in [0, bound). Requires bound > 0.
  std::size_t Below(std::size_t bound) {
    return static_cast<std::size_t>(Uniform() * static_cast<double>(bound));
  }

  // Standard normal, by the Box-Muller transform.
  float Normal() {
    const double radius = std::sqrt(-2 * std::log(1 - Uniform()));
    return static_cast<float>(radius * std::cos(2 * std::numbers::pi * Uniform()));
  }

  template <typename T>
  void Shuffle(std::span<T> values) {
    for (std::size_t size = values.size(); size > 1; --size) {
      std::swap(values[size - 1], values[Below(size)]);
    }
  }

 private:
  static constexpr std::uint64_t kIncrement = 0x9e3779b97f4a7c15;

  std::uint64_t state_;
};

}  // namespace potluck
