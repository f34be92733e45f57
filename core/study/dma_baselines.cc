#include "core/study/dma_baselines.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <numeric>

#include "core/data/eigen_view.h"

namespace potluck {
namespace {

constexpr int kSampledPairs = 1000;

// By item, each member's rating of it, or kNoRating.
using RatingsByItem = std::map<ItemIndex, std::vector<float>>;

RatingsByItem ByItem(std::span<const TrueRatings> members) {
  RatingsByItem items;
  for (std::size_t member = 0; member < members.size(); ++member) {
    for (const auto& [item, rating] : members[member]) {
      items.try_emplace(item, members.size(), kNoRating).first->second[member] = rating;
    }
  }
  return items;
}

struct Consensus {
  float rating = 0;
  float weight = 0;
};

Consensus ConsensusOf(std::vector<float> ratings) {
  const auto members = static_cast<float>(ratings.size());
  std::erase_if(ratings, [](float rating) { return !IsRated(rating); });
  const auto raters = static_cast<float>(ratings.size());
  const float mean = std::accumulate(ratings.begin(), ratings.end(), 0.0F) / raters;
  float squares = 0;
  for (const float rating : ratings) squares += (rating - mean) * (rating - mean);
  return {.rating = mean, .weight = raters / members / (1 + std::sqrt(squares / raters))};
}

void CreditExtremeMembers(std::span<const float> first, std::span<const float> second,
                          std::span<double> credits) {
  const auto or_zero = [](float rating) { return IsRated(rating) ? rating : 0; };
  std::multimap<float, std::size_t> by_angle;
  for (std::size_t member = 0; member < credits.size(); ++member) {
    if (!IsRated(first[member]) && !IsRated(second[member])) continue;
    by_angle.emplace(std::atan2(or_zero(second[member]), or_zero(first[member])), member);
  }
  for (const float edge : {by_angle.begin()->first, by_angle.rbegin()->first}) {
    const auto [begin, end] = by_angle.equal_range(edge);
    const auto sharers = static_cast<double>(std::distance(begin, end));
    for (auto point = begin; point != end; ++point) credits[point->second] += 1 / sharers;
  }
}

}  // namespace

RatingTerms FitWbfGroup(const TimeSvdModel& svd, std::span<const TrueRatings> members,
                        float penalty) {
  const auto width = static_cast<Eigen::Index>(svd.items.columns());
  Eigen::MatrixXf normal = Eigen::MatrixXf::Zero(width + 1, width + 1);
  Eigen::VectorXf target = Eigen::VectorXf::Zero(width + 1);
  Eigen::VectorXf features = Eigen::VectorXf::Ones(width + 1);  // The last multiplies the bias.
  for (const auto& [item, ratings] : ByItem(members)) {
    const auto [rating, weight] = ConsensusOf(ratings);
    const float baseline = svd.timeline.mean_rating + svd.item_biases[Ordinal(item)];
    features.head(width) = View(svd.items.Row(Ordinal(item)));
    normal.noalias() += weight * features * features.transpose();
    normal.diagonal().array() += weight * penalty;
    target += weight * (rating - baseline) * features;
  }
  const Eigen::VectorXf fitted = normal.llt().solve(target);
  return {.bias = fitted[width], .factors = {fitted.data(), fitted.data() + width}};
}

std::vector<double> McsWeights(std::span<const TrueRatings> members, Random& random) {
  std::vector<std::vector<float>> items;
  for (auto& [item, ratings] : ByItem(members)) items.push_back(std::move(ratings));
  std::vector<double> credits(members.size(), items.size() < 2 ? 1 : 0);
  for (int pair = 0; items.size() >= 2 && pair < kSampledPairs; ++pair) {
    const std::size_t first = random.Below(items.size());
    const std::size_t second = (first + 1 + random.Below(items.size() - 1)) % items.size();
    CreditExtremeMembers(items[first], items[second], credits);
  }
  const double total = std::accumulate(credits.begin(), credits.end(), 0.0);
  for (double& credit : credits) credit /= total;
  return credits;
}

}  // namespace potluck
