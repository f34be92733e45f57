// The forward pass behind Attend, for many groups at once and with every intermediate result, from
// which training works backwards. Equation numbers are those of Yin et al.

#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/data/matrix.h"
#include "core/model/linear.h"

namespace potluck {

// A member's three projections in equation 7.
enum class Projection { kQuery, kKey, kValue };

// The shape of the network, and where its parts lie in Attention::parameters.
struct AttentionLayers {
  // Requires `head_count` to divide `dimensions`.
  AttentionLayers(std::size_t dimensions, std::size_t head_count, bool has_residual);

  // The columns that one head owns in a row of members' vectors, or in a row of projections.
  Slice Head(std::size_t head, Projection projection = Projection::kQuery) const {
    return {(static_cast<std::size_t>(projection) * heads + head) * head_width, head_width};
  }

  std::size_t heads;
  std::size_t head_width;
  float logit_scale;
  bool residual;
  Linear project;  // W^Q, W^K and W^V of every head (7).
  Linear combine;  // W^O (9).
  Linear hidden;   // W_s and b_s (10).
  Slice context;   // a_s (10).
  Slice gate;
  std::size_t parameter_count;
};

// Each matrix has a row for each member of each group.
struct AttentionPass {
  Matrix projections;          // Queries, keys and values side by side (7).
  Matrix heads;                // The M_i side by side (8).
  Matrix combined;             // O (9).
  Matrix activations;          // a (10).
  std::vector<float> weights;  // λ (10).
  Matrix in_group;
};

// Group g is the rows of `members` from starts[g] up to starts[g + 1]. None may be empty.
AttentionPass RunAttention(const AttentionLayers& layers, std::span<const float> parameters,
                           const Matrix& members, std::span<const std::size_t> starts);

// Fills row h of `shares` with the softmax of equation 6: how head h of `member` divides its
// attention over the group that starts at row `first`. The backward pass calls this again, so that
// memory never grows with the square of a group's size.
void ShareAttention(const AttentionLayers& layers, const Matrix& projections, std::size_t member,
                    std::size_t first, Matrix& shares);

}  // namespace potluck
