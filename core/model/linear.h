// Layers whose parameters lie side by side in one flat vector. A gradient has the same layout, so
// storing, summing and updating a network needs no knowledge of its shape.

#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>

#include "core/data/matrix.h"
#include "core/model/kernels.h"

namespace potluck {

// A stretch of the flat vector.
struct Slice {
  std::size_t offset = 0;
  std::size_t size = 0;

  std::span<const float> Of(std::span<const float> all) const { return all.subspan(offset, size); }
  std::span<float> MutableOf(std::span<float> all) const { return all.subspan(offset, size); }
};

// The map from a row x to x × weights + bias.
struct Linear {
  std::size_t inputs = 0;
  std::size_t outputs = 0;
  Slice weights;
  Slice bias;  // Empty if the layer has none.

  MatrixRef WeightsIn(std::span<const float> parameters) const {
    return {weights.Of(parameters), inputs, outputs};
  }

  // Maps each row of `input`.
  Matrix Apply(std::span<const float> parameters, MatrixRef input) const {
    Matrix output(input.rows, outputs);
    for (std::size_t row = 0; row < input.rows; ++row) {
      std::ranges::copy(bias.Of(parameters), output.Row(row).begin());
    }
    AddProduct(input, WeightsIn(parameters), output.values());
    return output;
  }
};

// Hands out the flat vector from its start.
class ParameterLayout {
 public:
  Slice Vector(std::size_t size) { return {std::exchange(size_, size_ + size), size}; }

  Linear Weights(std::size_t inputs, std::size_t outputs) {
    return {.inputs = inputs, .outputs = outputs, .weights = Vector(inputs * outputs)};
  }

  Linear WeightsAndBias(std::size_t inputs, std::size_t outputs) {
    Linear layer = Weights(inputs, outputs);
    layer.bias = Vector(outputs);
    return layer;
  }

  std::size_t size() const { return size_; }

 private:
  std::size_t size_ = 0;
};

}  // namespace potluck
