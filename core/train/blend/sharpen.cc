#include "core/train/blend/sharpen.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

#include "core/data/parallel.h"
#include "core/model/kernels.h"

namespace potluck {
namespace {

constexpr std::size_t kShortlist = 100;
constexpr float kSteepness = 5;    // Of the step from ranking below an item to ranking above it.
constexpr float kFadingRank = 10;  // From which a better rank is worth less and less.
constexpr double kPriorEvents = 10;
constexpr double kLeastPrecision = 0.05;
constexpr int kMostSteps = 40;
constexpr double kLeastStride = 1e-3;
constexpr double kNegligibleGain = 0.02;

constexpr auto kSize = static_cast<Eigen::Index>(kSignalCount);

// The head of one choice's ranking.
struct Shortlist {
  Matrix signals;             // A row for each Signal, centred, and a column for each item.
  std::vector<float> stands;  // For how many items each stands.
  std::vector<float> events;
};

std::vector<float> ScoresOf(const Matrix& signals, const Eigen::VectorXd& weights) {
  std::vector<float> scores(signals.columns());
  for (Eigen::Index signal = 0; signal < kSize; ++signal) {
    Accumulate(static_cast<float>(weights[signal]), signals.Row(signal), scores);
  }
  return scores;
}

Shortlist ShortlistOf(const Choice& choice, const Eigen::VectorXd& weights) {
  const std::vector<float> scores = ScoresOf(choice.signals, weights);
  std::vector<std::size_t> items(scores.size());
  std::ranges::iota(items, 0);
  std::ranges::stable_sort(items, std::ranges::greater(),
                           [&](std::size_t item) { return scores[item]; });
  if (items.size() > kShortlist) items.resize(kShortlist);

  Shortlist list{.signals = Matrix(kSignalCount, items.size())};
  for (const std::size_t item : items) {
    list.stands.push_back(std::exp(choice.log_weights[item]));
    list.events.push_back(item < choice.events.size() ? choice.events[item] : 0);
  }
  for (std::size_t signal = 0; signal < kSignalCount; ++signal) {
    const std::span<float> row = list.signals.Row(signal);
    std::ranges::transform(items, row.begin(),
                           [&](std::size_t item) { return choice.signals.Row(signal)[item]; });
    const float mean = Sum(row) / static_cast<float>(row.size());
    for (float& value : row) value -= mean;
  }
  return list;
}

struct Slope {
  double loss = 0;
  Eigen::VectorXd gradient = Eigen::VectorXd::Zero(kSize);
};

// Each event costs log(r / (r + kFadingRank)), where r is its item's rank, made smooth.
Slope SlopeOf(const Shortlist& list, const Eigen::VectorXd& weights) {
  const std::vector<float> scores = ScoresOf(list.signals, weights);
  Slope slope;
  std::vector<float> by_score(scores.size());
  std::vector<float> ahead(scores.size());
  for (std::size_t chosen = 0; chosen < scores.size(); ++chosen) {
    const float events = list.events[chosen];
    if (events == 0) continue;
    for (std::size_t item = 0; item < scores.size(); ++item) {
      ahead[item] = kSteepness / 2 * (scores[item] - scores[chosen]);
    }
    TanhInPlace(ahead);
    // The item itself counts a half, so the best rank is 1.
    const float rank = (1 + Sum(list.stands) + InnerProduct(ahead, list.stands)) / 2;
    slope.loss += events * std::log(rank / (rank + kFadingRank));
    const float by_rank = events * (1 / rank - 1 / (rank + kFadingRank));
    for (std::size_t item = 0; item < scores.size(); ++item) {
      ahead[item] = by_rank * list.stands[item] * kSteepness / 4 * (1 - ahead[item] * ahead[item]);
    }
    Accumulate(1, ahead, by_score);
    by_score[chosen] -= Sum(ahead);
  }
  for (Eigen::Index signal = 0; signal < kSize; ++signal) {
    slope.gradient[signal] = InnerProduct(list.signals.Row(signal), by_score);
  }
  return slope;
}

// The shortlists' loss, and a pull toward the start in proportion to each signal's variance.
class RankLoss {
 public:
  RankLoss(std::span<const Choice> choices, Eigen::VectorXd start) : start_(std::move(start)) {
    double events = 0;
    for (const Choice& choice : choices) {
      if (choice.events.empty()) continue;
      Shortlist list = ShortlistOf(choice, start_);
      const double own = Sum(list.events);
      if (own == 0) continue;
      events += own;
      for (Eigen::Index signal = 0; signal < kSize; ++signal) {
        const std::span<const float> row = list.signals.Row(signal);
        spread_[signal] += own * InnerProduct(row, row) / static_cast<double>(row.size());
      }
      lists_.push_back(std::move(list));
    }
    precision_ = (spread_ * kPriorEvents / std::max(events, 1.0)).array() + kLeastPrecision;
  }

  Slope At(const Eigen::VectorXd& weights) const {
    std::vector<Slope> slopes(lists_.size());
    ParallelFor(lists_.size(),
                [&](std::size_t list) { slopes[list] = SlopeOf(lists_[list], weights); });
    Slope total{.gradient = precision_.cwiseProduct(weights - start_)};
    total.loss = total.gradient.dot(weights - start_) / 2;
    for (const Slope& slope : slopes) {
      total.loss += slope.loss;
      total.gradient += slope.gradient;
    }
    return total;
  }

  // A first guess at the second derivatives.
  Eigen::VectorXd Curvature() const { return spread_ / 10 + precision_; }

 private:
  Eigen::VectorXd start_;
  std::vector<Shortlist> lists_;
  Eigen::VectorXd spread_ = Eigen::VectorXd::Zero(kSize);
  Eigen::VectorXd precision_;
};

}  // namespace

SignalWeights Sharpen(std::span<const Choice> choices, const SignalWeights& start) {
  Eigen::VectorXd weights = Eigen::VectorXf::Map(start.data(), kSize).cast<double>();
  const RankLoss loss(choices, weights);

  // BFGS, with the step cut whenever it overshoots.
  Eigen::MatrixXd inverse = loss.Curvature().cwiseInverse().asDiagonal();
  Slope here = loss.At(weights);
  double stride = 1;
  for (int step = 0; step < kMostSteps && stride > kLeastStride; ++step) {
    const Eigen::VectorXd descent = inverse.lazyProduct(here.gradient);
    if (!(descent.dot(here.gradient) > kNegligibleGain)) break;
    const Eigen::VectorXd move = -stride * descent;
    Slope there = loss.At(weights + move);
    if (!(there.loss < here.loss)) {
      stride /= 3;
      continue;
    }
    const Eigen::VectorXd turn = there.gradient - here.gradient;
    if (const double bend = move.dot(turn); bend > 0) {
      const Eigen::VectorXd expected = inverse.lazyProduct(turn);
      const Eigen::MatrixXd half =
          ((1 + turn.dot(expected) / bend) / 2 * move - expected) / bend * move.transpose();
      inverse += half + half.transpose();
    }
    weights += move;
    here = std::move(there);
    stride = 1;
  }
  SignalWeights sharpened{};
  Eigen::VectorXf::Map(sharpened.data(), kSize) = weights.cast<float>();
  return sharpened;
}

}  // namespace potluck
