#include "core/train/blend/fit.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "core/data/parallel.h"
#include "core/model/kernels.h"

namespace potluck {
namespace {

constexpr double kPriorEvents = 5;
constexpr double kLeastPrecision = 0.1;  // Keeps the weights of rare signals finite.
constexpr int kMostSteps = 30;
constexpr double kNegligibleGain = 0.05;  // In log likelihood.

constexpr auto kSize = static_cast<Eigen::Index>(kSignalCount);

// The negative log likelihood near some weights, to second order.
struct Expansion {
  double events = 0;
  double loss = 0;
  Eigen::VectorXd gradient = Eigen::VectorXd::Zero(kSize);
  Eigen::MatrixXd hessian = Eigen::MatrixXd::Zero(kSize, kSize);
};

Expansion Added(Expansion left, const Expansion& right) {
  left.events += right.events;
  left.loss += right.loss;
  left.gradient += right.gradient;
  left.hessian += right.hessian;
  return left;
}

void AddChoice(const Choice& choice, const Eigen::VectorXd& weights, Expansion& sum) {
  if (choice.events.empty()) return;
  std::vector<float> odds = choice.log_weights;
  for (Eigen::Index signal = 0; signal < kSize; ++signal) {
    Accumulate(static_cast<float>(weights[signal]), choice.signals.Row(signal), odds);
  }
  const double events = Sum(choice.events);
  const double chosen_logits = InnerProduct(choice.events, odds);
  const float largest = Largest(odds);
  ExpInPlace(odds, largest);
  const float total = Sum(odds);
  sum.events += events;
  sum.loss += events * (largest + std::log(total)) - chosen_logits;

  // The gradient is expected less observed signals; the Hessian is their covariance.
  std::vector<float> roots(odds.size());
  for (std::size_t item = 0; item < odds.size(); ++item) {
    roots[item] = std::sqrt(odds[item] / total);
  }
  Matrix spread(kSignalCount, odds.size());
  for (Eigen::Index signal = 0; signal < kSize; ++signal) {
    const std::span<const float> values = choice.signals.Row(signal);
    const float expected = InnerProduct(odds, values) / total;
    sum.gradient[signal] += events * expected - InnerProduct(choice.events, values);
    const std::span<float> row = spread.Row(signal);
    for (std::size_t item = 0; item < row.size(); ++item) {
      row[item] = (values[item] - expected) * roots[item];
    }
    for (Eigen::Index other = 0; other <= signal; ++other) {
      sum.hessian(signal, other) += events * InnerProduct(row, spread.Row(other));
    }
  }
}

// Only the lower triangle of the Hessian is filled.
Expansion Expand(std::span<const Choice> choices, const Eigen::VectorXd& weights) {
  const auto expand = [&](std::size_t first, std::size_t end) {
    Expansion sum;
    for (const Choice& choice : choices.subspan(first, end - first))
      AddChoice(choice, weights, sum);
    return sum;
  };
  return std::ranges::fold_left(MapStretches<Expansion>(choices.size(), 64, expand), Expansion(),
                                Added);
}

}  // namespace

SignalWeights FitWeights(std::span<const Choice> choices, const SignalWeights& prior) {
  const Eigen::VectorXd centre = Eigen::VectorXf::Map(prior.data(), kSize).cast<double>();
  Expansion here = Expand(choices, centre);
  if (here.events == 0) return prior;
  // In proportion to each signal's variance, so that its units do not matter.
  const Eigen::VectorXd precision =
      (here.hessian.diagonal() * kPriorEvents / here.events).array() + kLeastPrecision;
  here.hessian.diagonal() += precision;

  // Newton's method, with the step halved whenever it overshoots.
  Eigen::VectorXd weights = centre;
  double stride = 1;
  for (int step = 0; step < kMostSteps; ++step) {
    const Eigen::VectorXd descent = here.hessian.llt().solve(here.gradient);
    if (!(descent.dot(here.gradient) > kNegligibleGain)) break;
    const Eigen::VectorXd proposed = weights - stride * descent;
    const Eigen::VectorXd pull = precision.cwiseProduct(proposed - centre);
    Expansion there = Expand(choices, proposed);
    there.loss += pull.dot(proposed - centre) / 2;
    there.gradient += pull;
    there.hessian.diagonal() += precision;
    if (there.loss < here.loss) {
      here = std::move(there);
      weights = proposed;
      stride = std::min(1.0, 2 * stride);
    } else {
      stride /= 2;
    }
  }
  SignalWeights fitted{};
  Eigen::VectorXf::Map(fitted.data(), kSize) = weights.cast<float>();
  return fitted;
}

}  // namespace potluck
