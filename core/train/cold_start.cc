#include "core/train/cold_start.h"

#include <algorithm>
#include <cstddef>
#include <limits>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "core/model/model.h"

namespace potluck {
namespace {

class MeanVector {
 public:
  void Add(std::span<const float> vector) {
    sum_.resize(vector.size());
    for (std::size_t index = 0; index < vector.size(); ++index) sum_[index] += vector[index];
    ++count_;
  }

  bool empty() const { return count_ == 0; }

  // Empty if nothing was added.
  std::vector<float> Mean() const {
    std::vector<float> mean;
    mean.reserve(sum_.size());
    for (const double sum : sum_) mean.push_back(static_cast<float>(sum / count_));
    return mean;
  }

  // Zeros if nothing was added.
  void CopyTo(std::span<float> out) const {
    std::ranges::fill(out, 0);
    std::ranges::copy(Mean(), out.begin());
  }

 private:
  std::vector<double> sum_;
  double count_ = 0;
};

void FillColdBiases(std::span<const float> popularity, std::span<float> biases) {
  float least = std::numeric_limits<float>::max();
  for (const float value : popularity) {
    if (value > 0) least = std::min(least, value);
  }
  MeanVector least_liked;
  for (std::size_t item = 0; item < biases.size(); ++item) {
    if (popularity[item] == least) least_liked.Add(biases.subspan(item, 1));
  }
  for (std::size_t item = 0; item < biases.size(); ++item) {
    if (popularity[item] == 0) least_liked.CopyTo(biases.subspan(item, 1));
  }
}

}  // namespace

void FillColdItems(const TrainingSet& data, Matrix& factors, Matrix& biases) {
  const std::span<const float> popularity = biases.Row(Ordinal(Bias::kPopularity));
  FillColdBiases(popularity, biases.Row(Ordinal(Bias::kCagr)));

  const auto tags_of = [&](std::size_t item) -> const std::vector<std::string>& {
    return data.tables.catalogue.tags(static_cast<ItemIndex>(item));
  };
  std::vector<bool> has_events(factors.rows());
  for (const History& history : data.histories) {
    for (const Visit& visit : history) has_events[Ordinal(visit.item)] = true;
  }
  absl::flat_hash_map<absl::string_view, MeanVector> by_tag;
  for (std::size_t item = 0; item < factors.rows(); ++item) {
    if (popularity[item] == 0) continue;
    for (const std::string& tag : tags_of(item)) by_tag[tag].Add(factors.Row(item));
  }
  for (std::size_t item = 0; item < factors.rows(); ++item) {
    if (has_events[item]) continue;
    MeanVector mean;
    for (const std::string& tag : tags_of(item)) {
      if (const auto entry = by_tag.find(tag); entry != by_tag.end())
        mean.Add(entry->second.Mean());
    }
    mean.CopyTo(factors.Row(item));
  }
}

std::vector<bool> FillColdUsers(const TrainingSet& data, Matrix& tastes,
                                std::span<RatingTerms> ratings) {
  MeanVector everyone;
  for (std::size_t user = 0; user < tastes.rows(); ++user) {
    if (!data.likes[user].empty()) everyone.Add(tastes.Row(user));
  }

  std::vector<bool> known(tastes.rows(), true);
  for (std::size_t user = 0; user < tastes.rows(); ++user) {
    if (!data.likes[user].empty()) continue;
    MeanVector taste;
    MeanVector rating_factors;
    for (const UserIndex other : data.friends[user]) {
      if (data.likes[Ordinal(other)].empty()) continue;
      taste.Add(tastes.Row(Ordinal(other)));
      if (ratings.empty() || ratings[Ordinal(other)].factors.empty()) continue;
      rating_factors.Add(ratings[Ordinal(other)].factors);
    }
    (taste.empty() ? everyone : taste).CopyTo(tastes.Row(user));
    if (!data.histories[user].empty()) continue;
    known[user] = !taste.empty();
    if (!ratings.empty()) ratings[user].factors = rating_factors.Mean();
  }
  return known;
}

}  // namespace potluck
