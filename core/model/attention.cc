#include "core/model/attention.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/model/attention_pass.h"
#include "core/model/kernels.h"

namespace potluck {
namespace {

// Equation 8 for the members in rows [first, last).
void MixValues(const AttentionLayers& layers, std::size_t first, std::size_t last,
               AttentionPass& pass) {
  Matrix shares(layers.heads, last - first);
  for (std::size_t member = first; member < last; ++member) {
    ShareAttention(layers, pass.projections, member, first, shares);
    for (std::size_t other = first; other < last; ++other) {
      for (std::size_t head = 0; head < layers.heads; ++head) {
        Accumulate(shares.Row(head)[other - first],
                   layers.Head(head, Projection::kValue).Of(pass.projections.Row(other)),
                   layers.Head(head).MutableOf(pass.heads.Row(member)));
      }
    }
  }
}

}  // namespace

AttentionLayers::AttentionLayers(std::size_t dimensions, std::size_t head_count, bool has_residual)
    : heads(head_count),
      head_width(dimensions / head_count),
      logit_scale(1 / std::sqrt(static_cast<float>(head_width))),
      residual(has_residual) {
  ParameterLayout layout;
  project = layout.Weights(dimensions, 3 * dimensions);
  combine = layout.Weights(dimensions, dimensions);
  hidden = layout.WeightsAndBias(dimensions, dimensions);
  context = layout.Vector(dimensions);
  gate = layout.Vector(1);
  parameter_count = layout.size();
}

std::size_t AttentionParameterCount(std::size_t dimensions) {
  return AttentionLayers(dimensions, /*head_count=*/1, /*has_residual=*/true).parameter_count;
}

void ShareAttention(const AttentionLayers& layers, const Matrix& projections, std::size_t member,
                    std::size_t first, Matrix& shares) {
  for (std::size_t head = 0; head < layers.heads; ++head) {
    const std::span query = layers.Head(head, Projection::kQuery).Of(projections.Row(member));
    const std::span logits = shares.Row(head);
    for (std::size_t other = 0; other < logits.size(); ++other) {
      const std::span key = layers.Head(head, Projection::kKey).Of(projections.Row(first + other));
      logits[other] = layers.logit_scale * InnerProduct(query, key);
    }
    const float largest = std::ranges::max(logits);
    for (float& logit : logits) logit -= largest;
  }
  // One call for all heads, since a small group's row is shorter than a vector register.
  ExpInPlace(shares.values(), 0);
  for (std::size_t head = 0; head < layers.heads; ++head) {
    const float scale = 1 / Sum(shares.Row(head));
    for (float& share : shares.Row(head)) share *= scale;
  }
}

AttentionPass RunAttention(const AttentionLayers& layers, std::span<const float> parameters,
                           const Matrix& members, std::span<const std::size_t> starts) {
  AttentionPass pass;
  pass.projections = layers.project.Apply(parameters, members);
  pass.heads = Matrix(members.rows(), members.columns());
  for (std::size_t group = 0; group + 1 < starts.size(); ++group) {
    MixValues(layers, starts[group], starts[group + 1], pass);
  }
  pass.combined = layers.combine.Apply(parameters, pass.heads);
  pass.activations = layers.hidden.Apply(parameters, pass.combined);
  TanhInPlace(pass.activations.values());

  pass.weights.resize(members.rows());
  for (std::size_t row = 0; row < members.rows(); ++row) {
    pass.weights[row] = InnerProduct(pass.activations.Row(row), layers.context.Of(parameters));
  }
  SoftmaxWithinGroups(starts, pass.weights);

  pass.in_group = layers.residual ? members : pass.activations;
  if (layers.residual) {
    Accumulate(layers.gate.Of(parameters)[0], pass.activations.values(), pass.in_group.values());
  }
  return pass;
}

AttendedGroup Attend(const Attention& attention, const Matrix& members) {
  const AttentionLayers layers(attention.dimensions, attention.heads, attention.residual);
  const std::array<std::size_t, 2> starts = {0, members.rows()};
  AttentionPass pass = RunAttention(layers, attention.parameters, members, starts);
  return {.weights = std::move(pass.weights), .members = std::move(pass.in_group)};
}

}  // namespace potluck
