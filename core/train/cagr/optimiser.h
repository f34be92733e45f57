// Moves the parameters against their gradients, by Adam (Kingma and Ba 2015) or by plain SGD.

#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/train/cagr/options.h"
#include "core/train/cagr/parameters.h"

namespace potluck {

// Embedding rows without a gradient are left alone, moments included, so a step costs the same
// whatever the size of the tables.
class Optimiser {
 public:
  // Keeps both references.
  Optimiser(const CagrOptions& options, CagrParameters& parameters);

  // Takes one step along the sum of the batches' gradients, which it overwrites, at `pace` times
  // the options' rates. The result does not depend on the number of threads.
  void Step(std::span<CagrGradients> batches, float pace);

 private:
  // Some parameters, seen as rows.
  struct Table {
    std::span<float> values;
    std::size_t width = 0;
    std::vector<float> moments;  // For each row, Adam's first moments and then its second.
    std::vector<float*> sums;    // For each row, where this step's gradient gathers; else null.

    std::span<float> ValuesOf(std::size_t row) const { return values.subspan(row * width, width); }
    std::span<float> MomentsOf(std::size_t row) {
      return moments.empty() ? std::span<float>() : std::span(&moments[2 * row * width], 2 * width);
    }
  };

  Table MakeTable(std::span<float> values, std::size_t width) const;
  void UpdateRows(Table& table, std::span<RowGradients* const> lists, std::size_t part,
                  std::size_t parts, float rate) const;
  void UpdateRow(Table& table, std::size_t row, const float* gradients, float rate) const;

  const CagrOptions& options_;
  Table users_;
  Table items_;
  Table convolution_;
  Table pooling_;
  std::size_t steps_ = 0;
};

}  // namespace potluck
