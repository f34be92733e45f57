#include "core/model/fold_in.h"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/data/eigen_view.h"

namespace potluck {
namespace {

// Enough for a steady mean, and a bound on the work that one tag can cause.
constexpr std::size_t kItemsPerKind = 256;

}  // namespace

std::vector<float> SumOfLikes(const Matrix& factors, std::span<const ItemIndex> items,
                              std::span<const std::span<const ItemIndex>> kinds) {
  std::vector<float> sum(factors.columns());
  for (const ItemIndex item : items) MutableView(sum) += View(factors.Row(Ordinal(item)));
  for (const std::span<const ItemIndex> kind : kinds) {
    const std::size_t taken = std::min(kind.size(), kItemsPerKind);
    for (std::size_t index = 0; index < taken; ++index) {
      const ItemIndex item = kind[index * kind.size() / taken];
      MutableView(sum) += View(factors.Row(Ordinal(item))) / static_cast<float>(taken);
    }
  }
  return sum;
}

void MapToTaste(const Model& model, Block block, std::span<const float> likes,
                std::span<float> taste) {
  if (taste.empty()) return;
  const TasteMap& taste_map = model.taste_maps[Ordinal(block)];
  const Eigen::RowVectorXf direction = View(BlockOf(model, block, likes)) * View(taste_map.map);
  MutableView(taste) = taste_map.length * direction.normalized();
}

Member FoldIn(const Model& model, std::span<const ItemIndex> items,
              std::span<const std::span<const ItemIndex>> kinds) {
  const std::vector<float> likes = SumOfLikes(model.items.factors(), items, kinds);
  Member member;
  member.taste.resize(WidthOf(model, Block::kCagr) + WidthOf(model, Block::kAls));
  for (const Block block : {Block::kCagr, Block::kAls}) {
    MapToTaste(model, block, likes, BlockOf(model, block, std::span(member.taste)));
  }
  member.ratings.factors.resize(WidthOf(model, Block::kTimeSvd));
  MapToTaste(model, Block::kTimeSvd, likes, member.ratings.factors);

  for (const ItemIndex item : items) member.history.push_back({.item = item});
  std::ranges::sort(member.history, {}, &Visit::item);
  return member;
}

}  // namespace potluck
