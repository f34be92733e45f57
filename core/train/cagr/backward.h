// The derivatives of the basic layers, and their first weights.

#pragma once

#include <span>

#include "core/data/matrix.h"
#include "core/data/random.h"
#include "core/model/linear.h"

namespace potluck {

// Draws weights that keep the spread of a layer's input (LeCun's rule).
void InitialiseWeights(const Linear& layer, Random& random, std::span<float> parameters);

// Adds the layer's own gradients to `gradients`, and returns those of its input.
Matrix LinearBackward(const Linear& layer, std::span<const float> parameters, MatrixRef input,
                      MatrixRef output_gradients, std::span<float> gradients);

// These turn the gradients of a function's outputs into those of its inputs, in place.
void ReluBackward(std::span<const float> outputs, std::span<float> gradients);
void TanhBackward(std::span<const float> outputs, std::span<float> gradients);
void SoftmaxBackward(std::span<const float> outputs, std::span<float> gradients);

}  // namespace potluck
