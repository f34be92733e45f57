#include "core/train/cagr/attention_pooling.h"

#include <cstddef>
#include <utility>

#include "core/model/kernels.h"
#include "core/train/cagr/backward.h"

namespace potluck {
namespace {

// Equation 8 backwards, for the members in rows [first, last).
void MixValuesBackward(const AttentionLayers& layers, const Matrix& projections, std::size_t first,
                       std::size_t last, const Matrix& head_gradients, Matrix& gradients) {
  Matrix shares(layers.heads, last - first);
  std::vector<float> share_gradients(last - first);
  for (std::size_t member = first; member < last; ++member) {
    ShareAttention(layers, projections, member, first, shares);
    for (std::size_t head = 0; head < layers.heads; ++head) {
      const Slice query = layers.Head(head, Projection::kQuery);
      const Slice key = layers.Head(head, Projection::kKey);
      const Slice value = layers.Head(head, Projection::kValue);
      const std::span mixed = layers.Head(head).Of(head_gradients.Row(member));
      for (std::size_t other = first; other < last; ++other) {
        share_gradients[other - first] = InnerProduct(mixed, value.Of(projections.Row(other)));
        Accumulate(shares.Row(head)[other - first], mixed, value.MutableOf(gradients.Row(other)));
      }
      SoftmaxBackward(shares.Row(head), share_gradients);
      for (std::size_t other = first; other < last; ++other) {
        const float slope = layers.logit_scale * share_gradients[other - first];
        Accumulate(slope, key.Of(projections.Row(other)), query.MutableOf(gradients.Row(member)));
        Accumulate(slope, query.Of(projections.Row(member)), key.MutableOf(gradients.Row(other)));
      }
    }
  }
}

// Equation 10 backwards, as far as the input of tanh.
Matrix PoolBackward(const AttentionLayers& layers, std::span<const float> parameters,
                    const Matrix& activations, std::span<const float> logit_gradients,
                    const Matrix& in_group_gradients, std::span<float> gradients) {
  Matrix result(activations.rows(), activations.columns());
  Accumulate(layers.residual ? layers.gate.Of(parameters)[0] : 1, in_group_gradients.values(),
             result.values());
  if (layers.residual) {
    layers.gate.MutableOf(gradients)[0] +=
        InnerProduct(in_group_gradients.values(), activations.values());
  }
  for (std::size_t row = 0; row < activations.rows(); ++row) {
    Accumulate(logit_gradients[row], layers.context.Of(parameters), result.Row(row));
    Accumulate(logit_gradients[row], activations.Row(row), layers.context.MutableOf(gradients));
  }
  TanhBackward(activations.values(), result.values());
  return result;
}

// Equations 10 to 7 backwards, from the input of tanh to the members' vectors.
Matrix SelfAttentionBackward(const AttentionLayers& layers, std::span<const float> parameters,
                             const GroupMembers& members, const AttentionPass& pass,
                             const Matrix& hidden_gradients, std::span<float> gradients) {
  const Matrix combined_gradients =
      LinearBackward(layers.hidden, parameters, pass.combined, hidden_gradients, gradients);
  const Matrix head_gradients =
      LinearBackward(layers.combine, parameters, pass.heads, combined_gradients, gradients);
  Matrix projection_gradients(pass.projections.rows(), pass.projections.columns());
  for (std::size_t group = 0; group < members.group_count(); ++group) {
    MixValuesBackward(layers, pass.projections, members.starts[group], members.starts[group + 1],
                      head_gradients, projection_gradients);
  }
  return LinearBackward(layers.project, parameters, members.vectors, projection_gradients,
                        gradients);
}

}  // namespace

std::vector<float> AttentionPooling::InitialParameters(Random& random) const {
  std::vector<float> parameters(layers_.parameter_count);
  for (const Linear& layer : {layers_.project, layers_.combine, layers_.hidden}) {
    InitialiseWeights(layer, random, parameters);
  }
  return parameters;
}

GroupPooling::Pass AttentionPooling::Forward(std::span<const float> parameters,
                                             const GroupMembers& members) const {
  AttentionPass pass = RunAttention(layers_, parameters, members.vectors, members.starts);
  Pass result{.weights = std::move(pass.weights), .in_group = std::move(pass.in_group)};
  result.backward = [this, parameters, &members, pass = std::move(pass)](
                        std::span<const float> logit_gradients, const Matrix& in_group_gradients,
                        std::span<float> gradients) {
    const Matrix hidden_gradients = PoolBackward(layers_, parameters, pass.activations,
                                                 logit_gradients, in_group_gradients, gradients);
    Matrix member_gradients =
        SelfAttentionBackward(layers_, parameters, members, pass, hidden_gradients, gradients);
    if (layers_.residual) Accumulate(1, in_group_gradients.values(), member_gradients.values());
    return member_gradients;
  };
  return result;
}

}  // namespace potluck
