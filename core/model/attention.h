// CAGR's group network: multi-head self-attention, then attention pooling (Yin et al., 3.2).

#pragma once

#include <cstddef>
#include <vector>

#include "core/data/matrix.h"

namespace potluck {

struct Attention {
  std::size_t dimensions = 0;
  std::size_t heads = 0;
  bool residual = true;  // A member's in-group vector is u + gate × a, not the paper's a alone.
  std::vector<float> parameters;  // AttentionParameterCount(dimensions) of them.

  bool operator==(const Attention&) const = default;
};

std::size_t AttentionParameterCount(std::size_t dimensions);

// The group's vector is the weighted sum of the in-group vectors.
struct AttendedGroup {
  std::vector<float> weights;  // The λ of equation 10. They sum to 1.
  Matrix members;              // Each member's in-group vector.
};

// `members` has a row for each member's CAGR vector, and at least one.
AttendedGroup Attend(const Attention& attention, const Matrix& members);

}  // namespace potluck
