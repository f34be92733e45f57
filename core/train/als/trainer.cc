#include "core/train/als/trainer.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <cmath>

#include "core/data/random.h"
#include "core/model/kernels.h"

namespace potluck {
namespace {

constexpr int kGradientSteps = 3;
constexpr std::size_t kRowsPerBatch = 64;
constexpr std::size_t kRowsPerGramTask = 512;
constexpr float kSolved = 1e-20F;  // A squared gradient below which a step would divide 0 by 0.

// A positive, seen from a user or from an item.
struct Entry {
  std::uint32_t other;
  float extra_confidence;  // c - 1
};

using Side = std::vector<std::vector<Entry>>;

std::span<const float> RowsOf(const Matrix& matrix, std::size_t first, std::size_t count) {
  return matrix.values().subspan(first * matrix.columns(), count * matrix.columns());
}

// factorsᵀ × factors + penalty: the part of the normal equations that every row shares.
Matrix SharedSystem(const Matrix& factors, float penalty) {
  const std::size_t width = factors.columns();
  using Rows = tbb::blocked_range<std::size_t>;
  Matrix system = tbb::parallel_deterministic_reduce(
      Rows(0, factors.rows(), kRowsPerGramTask), Matrix(width, width),
      [&](const Rows& rows, Matrix sum) {
        const MatrixRef part(RowsOf(factors, rows.begin(), rows.size()), rows.size(), width);
        AddProduct(Transposed(part), part, sum.values());
        return sum;
      },
      [](Matrix left, const Matrix& right) {
        Accumulate(1, right.values(), left.values());
        return left;
      });
  for (std::size_t column = 0; column < width; ++column) system.Row(column)[column] += penalty;
  return system;
}

// The normal equations A x = b of a batch of rows. Solving rows side by side turns their products
// with the shared system into one matrix product, which is several times faster.
class Batch {
 public:
  Batch(std::span<const std::vector<Entry>> rows, const Matrix& others, const Matrix& shared)
      : rows_(rows), others_(others), shared_(shared) {}

  // Takes a few conjugate-gradient steps from `solutions`, a row after another.
  void Improve(std::span<float> solutions) const {
    const std::size_t width = shared_.columns();
    Matrix direction(rows_.size(), width);
    std::ranges::copy(solutions, direction.values().begin());
    Matrix gradient = Apply(direction, /*target=*/1);
    direction = gradient;
    for (int step = 0; step < kGradientSteps; ++step) {
      const Matrix applied = Apply(direction, /*target=*/0);
      for (std::size_t row = 0; row < rows_.size(); ++row) {
        const float before = InnerProduct(gradient.Row(row), gradient.Row(row));
        if (before < kSolved) continue;
        const float length = before / InnerProduct(direction.Row(row), applied.Row(row));
        Accumulate(-length, direction.Row(row), solutions.subspan(row * width, width));
        Accumulate(-length, applied.Row(row), gradient.Row(row));
        const float kept = InnerProduct(gradient.Row(row), gradient.Row(row)) / before;
        for (float& value : direction.Row(row)) value *= kept;
        Accumulate(1, gradient.Row(row), direction.Row(row));
      }
    }
  }

 private:
  // A x - target × b, for each row x of `vectors`.
  Matrix Apply(const Matrix& vectors, float target) const {
    Matrix result = Product(vectors, shared_);
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      for (const auto [index, extra] : rows_[row]) {
        const std::span<const float> other = others_.Row(index);
        Accumulate(extra * InnerProduct(other, vectors.Row(row)) - target * (1 + extra), other,
                   result.Row(row));
      }
    }
    return result;
  }

  std::span<const std::vector<Entry>> rows_;
  const Matrix& others_;
  const Matrix& shared_;
};

void SolveSide(const Side& side, const Matrix& others, float penalty, Matrix& factors) {
  const Matrix shared = SharedSystem(others, penalty);
  const std::size_t width = factors.columns();
  tbb::parallel_for(std::size_t{0}, side.size(), kRowsPerBatch, [&](std::size_t first) {
    const std::size_t size = std::min(kRowsPerBatch, side.size() - first);
    Batch(std::span(side).subspan(first, size), others, shared)
        .Improve(factors.values().subspan(first * width, size * width));
  });
}

}  // namespace

AlsModel TrainAls(std::span<const std::vector<Like>> likes, std::size_t items,
                  const AlsOptions& options, const ProgressSink& progress) {
  Side by_user(likes.size());
  Side by_item(items);
  for (std::uint32_t user = 0; user < likes.size(); ++user) {
    for (const Like& like : likes[user]) {
      const float extra = options.confidence * std::log1p(like.visits);
      by_user[user].push_back({static_cast<std::uint32_t>(like.item), extra});
      by_item[Ordinal(like.item)].push_back({user, extra});
    }
  }

  AlsModel model{Matrix(likes.size(), options.factors), Matrix(items, options.factors)};
  Random random(options.seed);
  for (std::size_t item = 0; item < items; ++item) {
    if (by_item[item].empty()) continue;
    for (float& value : model.items.Row(item))
      value = 0.1F * static_cast<float>(random.Uniform() - 0.5);
  }
  for (std::size_t iteration = 1; iteration <= options.iterations; ++iteration) {
    SolveSide(by_user, model.items, options.penalty, model.users);
    SolveSide(by_item, model.users, options.penalty, model.items);
    progress("ALS", static_cast<double>(iteration) / static_cast<double>(options.iterations));
  }
  return model;
}

}  // namespace potluck
