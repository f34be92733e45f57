// Moves the parameters against their gradients.

#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/train/cagr/options.h"
#include "core/train/cagr/parameters.h"

namespace potluck {

// Plain SGD or, when adaptive, Adam (Kingma and Ba 2015) for the networks and Adagrad (Duchi et al.
// 2011) for the embeddings. Adagrad keeps one sum for a whole row: a step waits mostly on memory,
// and Adam's moments would triple it. Rows without a gradient are left alone, so a step costs the
// same whatever the size of the tables.
class Optimiser {
 public:
  // Keeps both references.
  Optimiser(const CagrOptions& options, CagrParameters& parameters);

  // Takes one step along the sum of the batches' gradients, which it overwrites, at `pace` times
  // the options' rates. The result does not depend on the number of threads.
  void Step(std::span<CagrGradients> batches, float pace);

 private:
  struct Embeddings {
    explicit Embeddings(Matrix& table) : values(table), squares(table.rows()), sums(table.rows()) {}

    Matrix& values;
    std::vector<float> squares;  // For each row, its mean squared gradients added up.
    std::vector<float*> sums;    // For each row, where this step's gradient gathers; else null.
  };

  struct Network {
    explicit Network(std::span<float> weights)
        : values(weights), first(weights.size()), second(weights.size()) {}

    std::span<float> values;
    std::vector<float> first;  // Adam's moments.
    std::vector<float> second;
  };

  void UpdateRows(Embeddings& table, std::span<RowGradients* const> lists, std::size_t part,
                  std::size_t parts, float rate) const;
  void UpdateNetwork(Network& network, std::span<const float> gradients, float rate) const;

  const CagrOptions& options_;
  Embeddings users_;
  Embeddings items_;
  Network convolution_;
  Network pooling_;
  std::size_t steps_ = 0;
};

}  // namespace potluck
