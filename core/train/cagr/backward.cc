#include "core/train/cagr/backward.h"

#include <cmath>
#include <cstddef>

#include "core/model/kernels.h"

namespace potluck {

void InitialiseWeights(const Linear& layer, Random& random, std::span<float> parameters) {
  const float spread = 1 / std::sqrt(static_cast<float>(layer.inputs));
  for (float& weight : layer.weights.MutableOf(parameters)) weight = spread * random.Normal();
}

Matrix LinearBackward(const Linear& layer, std::span<const float> parameters, MatrixRef input,
                      MatrixRef output_gradients, std::span<float> gradients) {
  AddProduct(Transposed(input), output_gradients, layer.weights.MutableOf(gradients));
  if (layer.bias.size > 0) {
    for (std::size_t row = 0; row < output_gradients.rows; ++row) {
      Accumulate(1, {output_gradients.values + row * layer.outputs, layer.outputs},
                 layer.bias.MutableOf(gradients));
    }
  }
  return Product(output_gradients, Transposed(layer.WeightsIn(parameters)));
}

void ReluBackward(std::span<const float> outputs, std::span<float> gradients) {
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const float gradient = gradients[i];
    gradients[i] = outputs[i] > 0 ? gradient : 0;
  }
}

void TanhBackward(std::span<const float> outputs, std::span<float> gradients) {
  for (std::size_t i = 0; i < outputs.size(); ++i) gradients[i] *= 1 - outputs[i] * outputs[i];
}

void SoftmaxBackward(std::span<const float> outputs, std::span<float> gradients) {
  const float mean = InnerProduct(outputs, gradients);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    gradients[i] = outputs[i] * (gradients[i] - mean);
  }
}

}  // namespace potluck
