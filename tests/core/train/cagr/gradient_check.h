// Compares every derivative of a batch's loss with a finite difference.

#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "core/model/kernels.h"
#include "core/train/cagr/batch_sampler.h"
#include "core/train/cagr/network.h"

namespace potluck {

class GradientCheck {
 public:
  GradientCheck(const TrainingSet& data, const CagrOptions& options, const GroupPooling& pooling)
      : fields_(data.tables, options), network_(options, fields_.views(), pooling) {
    const BatchSampler sampler(data, fields_, options);
    Random random(options.seed);
    batch_ = sampler.Draw(0.5, random);
    parameters_ = network_.InitialParameters(sampler.users(), data.tables.catalogue.size(), random);
    // Gates and votes start at zero, which would hide the paths behind them.
    for (const std::span<float> part :
         {parameters_.users.values(), parameters_.items.values(),
          std::span(parameters_.convolution), std::span(parameters_.pooling)}) {
      for (float& value : part) value = 0.7F * random.Normal();
    }
  }

  void Run() {
    CagrGradients gradients;
    network_.Differentiate(parameters_, batch_, gradients);
    Compare("users", parameters_.users.values(),
            Dense(gradients.users, parameters_.users).values());
    Compare("items", parameters_.items.values(),
            Dense(gradients.items, parameters_.items).values());
    Compare("convolution", parameters_.convolution, gradients.convolution);
    Compare("pooling", parameters_.pooling, gradients.pooling);
  }

 private:
  static Matrix Dense(std::span<const RowGradients> lists, const Matrix& table) {
    Matrix sums(table.rows(), table.columns());
    for (const RowGradients& list : lists) {
      for (std::size_t i = 0; i < list.rows.size(); ++i) {
        Accumulate(1, list.values.Row(i), sums.Row(list.rows[i]));
      }
    }
    return sums;
  }

  double Slope(float& value, float step) {
    CagrGradients unused;
    const float original = value;
    value = original + step;
    const double above = network_.Differentiate(parameters_, batch_, unused);
    value = original - step;
    const double below = network_.Differentiate(parameters_, batch_, unused);
    value = original;
    return (above - below) / (2 * step);
  }

  void Compare(const char* part, std::span<float> values, std::span<const float> gradients) {
    ASSERT_EQ(values.size(), gradients.size()) << part;
    float largest = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      // A long step may cross a kink of Relu, and a short one drowns in rounding.
      double error = 1e9;
      for (const float step : {1e-2F, 3e-3F, 1e-3F, 3e-4F, 1e-4F}) {
        error = std::min(error, std::abs(Slope(values[i], step) - gradients[i]));
      }
      ASSERT_LT(error, 1e-3 + 3e-3 * std::abs(gradients[i])) << part << " at " << i;
      largest = std::max(largest, std::abs(gradients[i]));
    }
    EXPECT_TRUE(values.empty() || largest > 0.1) << part << " has no gradient to speak of";
  }

  ReceptiveFields fields_;
  CagrNetwork network_;
  CagrBatch batch_;
  CagrParameters parameters_;
};

}  // namespace potluck
