#include "core/train/als/trainer.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <utility>

#include "core/data/eigen_view.h"
#include "core/data/huge_pages.h"
#include "core/data/parallel.h"
#include "core/data/random.h"
#include "core/model/kernels.h"
#include "core/train/als/row_solver.h"

namespace potluck {
namespace {

constexpr std::size_t kRowsPerBatch = 64;  // They stay in the fastest cache.
constexpr std::size_t kBatchesPerGramTask = 16;

using Entries = std::vector<std::vector<AlsEntry>>;

// The factors of the users or of the items, kept as coordinates: factors = coordinates × basis.
class Side {
 public:
  Side(std::size_t rows, std::size_t factors)
      : rows_(rows),
        lines_((factors + kFactorsPerLine - 1) / kFactorsPerLine),
        coordinates_(OnHugePages<FactorLine>(rows * lines_)),
        basis_(width(), width()) {
    View(basis_).setIdentity();
  }

  std::size_t width() const { return lines_ * kFactorsPerLine; }

  std::span<float> Rows(std::size_t first, std::size_t count) {
    return {coordinates_[first * lines_].data(), count * width()};
  }

  // factorsᵀ × factors
  Matrix Gram() {
    const auto gram_of = [&](std::size_t first, std::size_t end) {
      Matrix sum(width(), width());
      for (; first < end; first += kRowsPerBatch) {
        const MatrixRef batch = Batch(first, end);
        AddProduct(Transposed(batch), batch, sum.values());
      }
      return sum;
    };
    Matrix of_coordinates(width(), width());
    for (const Matrix& part :
         MapStretches<Matrix>(rows_, kBatchesPerGramTask * kRowsPerBatch, gram_of)) {
      Accumulate(1, part.values(), of_coordinates.values());
    }
    return Product(Transposed(basis_), Product(of_coordinates, basis_));
  }

  // Moves to another basis, given with its inverse, and leaves the factors as they are.
  void Rebase(const Matrix& basis, const Matrix& inverse) {
    const Matrix change = Product(basis_, inverse);
    ForEachBatch([&](std::size_t first, const MatrixRef& batch) {
      const std::span<float> rows = Rows(first, batch.rows);
      const std::vector<float> before(rows.begin(), rows.end());
      std::ranges::fill(rows, 0.0F);
      AddProduct({before, batch.rows, width()}, change, rows);
    });
    basis_ = basis;
  }

  // Requires the bases that SolveSide chooses.
  void Improve(const Entries& entries, const Side& others) {
    ForEachBatch([&](std::size_t first, const MatrixRef& batch) {
      AlsRowSolver solver(others.coordinates_, lines_);
      for (std::size_t row = first; row < first + batch.rows; ++row) {
        solver.Improve(entries[row], std::span(coordinates_).subspan(row * lines_, lines_));
      }
    });
  }

  Matrix Factors(std::size_t count) && {
    Matrix factors(rows_, count);
    MatrixRef unpadded(basis_);
    unpadded.columns = count;
    ForEachBatch([&](std::size_t first, const MatrixRef& batch) {
      AddProduct(batch, unpadded, factors.values().subspan(first * count, batch.rows * count));
    });
    coordinates_ = decltype(coordinates_)();
    return factors;
  }

 private:
  MatrixRef Batch(std::size_t first, std::size_t end) {
    const std::size_t count = std::min(kRowsPerBatch, end - first);
    return {Rows(first, count), count, width()};
  }

  template <typename Work>
  void ForEachBatch(const Work& work) {
    ParallelForStretches(rows_, kRowsPerBatch, [&](std::size_t first, std::size_t end) {
      work(first, Batch(first, end));
    });
  }

  std::size_t rows_;
  std::size_t lines_;
  std::vector<FactorLine> coordinates_;
  Matrix basis_;
};

Matrix ToMatrix(const Eigen::MatrixXd& square) {
  const auto width = static_cast<std::size_t>(square.rows());
  Matrix matrix(width, width);
  View(matrix) = square.cast<float>();
  return matrix;
}

// Every row's equations share the others' Gram matrix plus the penalty, L Lᵀ. In the bases Lᵀ and
// L⁻¹ that part is the identity. So a step costs only the row's own entries, which stay in the
// cache from step to step, and fewer steps are needed.
void SolveSide(const Entries& entries, Side& others, float penalty, Side& own) {
  const Matrix gram = others.Gram();
  Eigen::MatrixXd shared = View(gram).cast<double>();
  shared.diagonal().array() += penalty;
  const Eigen::LLT<Eigen::MatrixXd> cholesky(shared);
  const Eigen::MatrixXd lower = cholesky.matrixL();
  const Eigen::MatrixXd inverse =
      cholesky.matrixL().solve(Eigen::MatrixXd::Identity(shared.rows(), shared.cols()));
  others.Rebase(ToMatrix(lower.transpose()), ToMatrix(inverse.transpose()));
  own.Rebase(ToMatrix(inverse), ToMatrix(lower));
  own.Improve(entries, others);
}

}  // namespace

AlsModel TrainAls(std::span<const std::vector<Like>> likes, std::size_t items,
                  const AlsOptions& options, const ProgressSink& progress) {
  if (likes.empty() || items == 0 || options.factors == 0) {
    return {Matrix(likes.size(), options.factors), Matrix(items, options.factors)};
  }
  Entries by_user(likes.size());
  Entries by_item(items);
  for (std::uint32_t user = 0; user < likes.size(); ++user) {
    by_user[user].reserve(likes[user].size());
    for (const Like& like : likes[user]) {
      const float extra = options.confidence * std::log1p(like.weight);
      by_user[user].push_back({static_cast<std::uint32_t>(like.item), extra});
      by_item[Ordinal(like.item)].push_back({user, extra});
    }
  }

  Side user_side(likes.size(), options.factors);
  Side item_side(items, options.factors);
  Random random(options.seed);
  for (std::size_t item = 0; item < items; ++item) {
    if (by_item[item].empty()) continue;
    for (float& value : item_side.Rows(item, 1).first(options.factors)) {
      value = 0.1F * static_cast<float>(random.Uniform() - 0.5);
    }
  }
  for (std::size_t iteration = 1; iteration <= options.iterations; ++iteration) {
    SolveSide(by_user, item_side, options.penalty, user_side);
    SolveSide(by_item, user_side, options.penalty, item_side);
    progress("ALS", static_cast<double>(iteration) / static_cast<double>(options.iterations));
  }
  return {std::move(user_side).Factors(options.factors),
          std::move(item_side).Factors(options.factors)};
}

}  // namespace potluck
