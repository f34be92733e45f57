// The graph convolution of Algorithm 1, once for each view, and the fusion of the views
// (equations 12 and 13). The views share their weights and differ in the friends that they see.

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/data/matrix.h"
#include "core/data/random.h"
#include "core/model/linear.h"
#include "core/train/cagr/lists.h"

namespace potluck {

class Convolution {
 public:
  // With `residual`, a user's vector is their embedding + gate × the fused views.
  Convolution(std::size_t dimensions, std::size_t views, bool residual);

  // The embeddings that go in, or their gradients.
  struct Inputs {
    Matrix users;
    Matrix neighbours;
  };

  struct Pass {
    Inputs inputs;
    Matrix messages;                     // For each neighbour, Relu(P u + p).
    Matrix pooled;                       // For each user and view, h.
    Matrix views;                        // For each user and view, u^c.
    std::vector<float> inverse_lengths;  // For each user and view, what made u^c a unit vector.
    Matrix votes;                        // For each user, the α of each view.
    Matrix users;                        // The result.
  };

  std::vector<float> InitialParameters(Random& random) const;

  // `fields` lists, for each user and each view, rows of `inputs.neighbours`.
  Pass Forward(std::span<const float> parameters, Inputs inputs,
               const Lists<std::uint32_t>& fields) const;

  // Takes the gradients of `pass.users`, and adds those of the parameters to `gradients`.
  Inputs Backward(std::span<const float> parameters, const Pass& pass,
                  const Lists<std::uint32_t>& fields, const Matrix& user_gradients,
                  std::span<float> gradients) const;

 private:
  void Fuse(std::span<const float> parameters, Pass& pass) const;
  Matrix FuseBackward(std::span<const float> parameters, const Pass& pass,
                      const Matrix& user_gradients, std::span<float> gradients) const;

  // For each user, their views side by side: u^C.
  MatrixRef Concatenated(const Matrix& views) const;
  float Gate(std::span<const float> parameters) const;

  std::size_t views_;
  bool residual_;
  Linear message_;       // P and p.
  Linear from_self_;     // The half of W that meets the user's embedding, and w.
  Linear from_friends_;  // The half of W that meets h.
  Linear vote_;          // The z of each view.
  Slice gate_;
  std::size_t parameter_count_;
};

}  // namespace potluck
