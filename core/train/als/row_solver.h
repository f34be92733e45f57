// One user's or one item's least-squares problem, in coordinates where the part that all rows share
// is the identity.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace potluck {

// Vectors are whole cache lines, padded with zeros, so that no load straddles two.
inline constexpr std::size_t kFactorsPerLine = 16;
struct alignas(64) FactorLine : std::array<float, kFactorsPerLine> {};

// A positive, seen from a user or from an item.
struct AlsEntry {
  std::uint32_t other = 0;
  float extra_confidence = 0;  // c - 1
};

// Solves (I + Σ (c - 1) y yᵀ) x = Σ c y, where each entry's y is a row of `others`.
class AlsRowSolver {
 public:
  // A row of `others`, which must outlive the solver, is `lines` long.
  AlsRowSolver(std::span<const FactorLine> others, std::size_t lines)
      : others_(others), gradient_(lines), direction_(lines), applied_(lines) {}

  // Takes a few conjugate-gradient steps from `solution`.
  void Improve(std::span<const AlsEntry> entries, std::span<FactorLine> solution);

 private:
  std::span<const FactorLine> others_;
  std::vector<FactorLine> gradient_;
  std::vector<FactorLine> direction_;
  std::vector<FactorLine> applied_;
};

}  // namespace potluck
