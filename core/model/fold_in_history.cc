#include "core/model/fold_in_history.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "core/data/eigen_view.h"
#include "core/model/fold_in.h"

namespace potluck {
namespace {

// As many ratings as it takes to move a user's bias, and their factors, halfway.
constexpr float kBiasPrior = 4;
constexpr float kFactorPrior = 6;

float LikingOf(const Model& model, std::span<const Visit> visits) {
  if (visits.empty() || !IsLiked(visits, model.liked_from)) return 0;
  return std::log1p(TotalCount(visits));
}

struct Likes {
  std::vector<float> sum;  // Of the items' factors, each times its liking.
  float total = 0;
  float shared = 0;  // The part of `total` that the other history has too.
};

Likes LikesIn(const Model& model, const History& history, const History& other) {
  Likes likes{.sum = std::vector<float>(model.items.factors().columns())};
  ForEachItem(history, [&](ItemIndex item, std::span<const Visit> visits) {
    const float liking = LikingOf(model, visits);
    MutableView(likes.sum) += liking * View(model.items.factors().Row(Ordinal(item)));
    likes.total += liking;
    likes.shared += std::min(liking, LikingOf(model, VisitsTo(other, item)));
  });
  return likes;
}

// A trained taste is what its likes suggest plus a remainder that only training could find. The
// first part is worked out anew, and the remainder fades as the likes change.
void MoveTaste(const Model& model, Block block, const Likes& before, const Likes& after,
               std::span<float> taste) {
  std::vector<float> then(taste.size());
  std::vector<float> now(taste.size());
  MapToTaste(model, block, after.sum, now);
  MapToTaste(model, block, before.total > 0 && after.total > 0 ? before.sum : after.sum, then);
  const bool known = !MutableView(taste).isZero(0);
  const float kept = known ? (1 + after.shared) / (1 + std::max(before.total, after.total)) : 0;
  MutableView(taste) = View(now) + kept * (MutableView(taste) - View(then));
}

// The ratings that count in `history`; with `other`, only those that it lacks.
std::vector<Visit> RatingsIn(const History& history, const History& other = {}) {
  std::vector<Visit> ratings;
  ForEachItem(history, [&](ItemIndex item, std::span<const Visit> visits) {
    const Visit* own = LatestRated(visits);
    const Visit* theirs = LatestRated(VisitsTo(other, item));
    if (own != nullptr && (theirs == nullptr || theirs->rating != own->rating)) {
      ratings.push_back(*own);
    }
  });
  return ratings;
}

// How the prediction for `item` depends on a user's bias and factors.
Eigen::RowVectorXf SlopesOf(const Model& model, ItemIndex item) {
  const auto factors = BlockOf(model, Block::kTimeSvd, model.items.factors().Row(Ordinal(item)));
  Eigen::RowVectorXf slopes(1 + factors.size());
  slopes << 1, View(factors);
  return slopes;
}

Eigen::RowVectorXf PullOf(const Model& model, const RatingTerms& terms, const Visit& rated) {
  const RatingProfile profile = ProfileAt(*model.timeline, terms, rated.time);
  const Eigen::RowVectorXf slopes = SlopesOf(model, rated.item);
  const Matrix& biases = model.items.biases();
  float predicted = profile.offset + biases.Row(Ordinal(Bias::kTimeSvd))[Ordinal(rated.item)] +
                    slopes.tail(slopes.size() - 1).dot(View(profile.factors));
  if (model.timeline->bins > 0) {
    predicted += biases.Row(kBiasCount + BinOf(*model.timeline, rated.time))[Ordinal(rated.item)];
  }
  return (rated.rating - predicted) * slopes;
}

// One Newton step of ridge regression, from terms that were the best for `before`.
void MoveRatingTerms(const Model& model, const History& before, const History& after,
                     RatingTerms& terms) {
  const std::vector<Visit> gained = RatingsIn(after, before);
  const std::vector<Visit> lost = RatingsIn(before, after);
  if (gained.empty() && lost.empty()) return;
  const std::vector<Visit> all = RatingsIn(after);
  if (all.empty()) {
    terms = {};
    return;
  }
  terms.factors.resize(WidthOf(model, Block::kTimeSvd));
  const auto width = std::ssize(terms.factors);
  Eigen::RowVectorXf pull = Eigen::RowVectorXf::Zero(1 + width);
  for (const Visit& rated : gained) pull += PullOf(model, terms, rated);
  for (const Visit& rated : lost) pull -= PullOf(model, terms, rated);
  Eigen::MatrixXf system = Eigen::MatrixXf::Zero(1 + width, 1 + width);
  for (const Visit& rated : all) {
    const Eigen::RowVectorXf slopes = SlopesOf(model, rated.item);
    system.noalias() += slopes.transpose() * slopes;
  }
  const float mean_square = system.diagonal().tail(width).sum() / static_cast<float>(all.size());
  system.diagonal().tail(width).array() += kFactorPrior * mean_square + 1e-6F;
  system(0, 0) += kBiasPrior;
  const Eigen::VectorXf step = system.llt().solve(pull.transpose());
  terms.bias += step(0);
  MutableView(terms.factors) += step.tail(width).transpose();
}

}  // namespace

Member FoldInHistory(const Model& model, const Member& trained, History history) {
  Member member = trained;
  member.history = std::move(history);
  member.taste.resize(WidthOf(model, Block::kCagr) + WidthOf(model, Block::kAls));
  const Likes before = LikesIn(model, trained.history, member.history);
  const Likes after = LikesIn(model, member.history, trained.history);
  if (before.shared != before.total || after.shared != after.total) {
    for (const Block block : {Block::kCagr, Block::kAls}) {
      MoveTaste(model, block, before, after, BlockOf(model, block, std::span(member.taste)));
    }
  }
  if (model.timeline) MoveRatingTerms(model, trained.history, member.history, member.ratings);
  return member;
}

}  // namespace potluck
