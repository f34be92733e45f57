#include "core/train/taste_maps.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cstddef>
#include <functional>

#include "core/data/eigen_view.h"
#include "core/data/random.h"

namespace potluck {
namespace {

constexpr std::size_t kLikesPerExample = 3;
constexpr std::size_t kExamples = 8'192;
constexpr float kRidge = 0.05F;  // Relative to the mean variance of the inputs.

// Empty for a user who has no vector in the block.
using TasteOf = std::function<std::span<const float>(std::size_t user)>;

TasteMap Fit(const TrainingSet& data, const Model& model, Block block, const TasteOf& taste_of) {
  const std::size_t width = WidthOf(model, block);
  TasteMap result{.map = Matrix(width, width)};
  if (width == 0) return result;
  std::vector<std::size_t> users;
  for (std::size_t user = 0; user < data.likes.size(); ++user) {
    if (!data.likes[user].empty() && !taste_of(user).empty()) users.push_back(user);
  }
  if (users.empty()) return result;

  Matrix likes(kExamples, width);
  Matrix tastes(kExamples, width);
  Random random(Ordinal(block));
  for (std::size_t example = 0; example < kExamples; ++example) {
    const std::size_t user = users[random.Below(users.size())];
    std::ranges::copy(taste_of(user), tastes.Row(example).begin());
    for (std::size_t like = 0; like < kLikesPerExample; ++like) {
      const ItemIndex item = data.likes[user][random.Below(data.likes[user].size())].item;
      MutableView(likes.Row(example)) +=
          View(BlockOf(model, block, model.items.factors().Row(Ordinal(item))));
    }
  }
  Eigen::MatrixXf system = View(likes).transpose() * View(likes);
  system.diagonal().array() += kRidge * system.diagonal().mean() + 1e-12F;
  const Eigen::MatrixXf targets = View(likes).transpose() * View(tastes);
  View(result.map) = Eigen::MatrixXf(system.llt().solve(targets));
  result.length = View(tastes).rowwise().norm().mean();
  return result;
}

}  // namespace

std::vector<TasteMap> FitTasteMaps(const TrainingSet& data, const Model& model,
                                   const Matrix& tastes, std::span<const RatingTerms> ratings) {
  std::vector<TasteMap> maps;
  for (const Block block : {Block::kCagr, Block::kAls, Block::kTimeSvd}) {
    maps.push_back(Fit(data, model, block, [&](std::size_t user) {
      return block == Block::kTimeSvd ? std::span(ratings[user].factors)
                                      : BlockOf(model, block, tastes.Row(user));
    }));
  }
  return maps;
}

}  // namespace potluck
