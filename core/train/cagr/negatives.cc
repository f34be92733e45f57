#include "core/train/cagr/negatives.h"

#include <algorithm>
#include <cmath>

namespace potluck {
namespace {

constexpr double kNoisePower = 0.75;

}  // namespace

std::vector<double> ItemDegrees(const ChoiceGraph& graph, std::size_t item_count) {
  std::vector<double> degrees(item_count);
  for (std::size_t chooser = 0; chooser < graph.chooser_count(); ++chooser) {
    const std::span items = graph.ItemsOf(chooser);
    for (std::size_t edge = 0; edge < items.size(); ++edge) {
      degrees[Ordinal(items[edge])] += graph.EdgesOf(chooser).WeightOf(edge);
    }
  }
  for (double& degree : degrees) degree = std::max(degree, 1.0);
  return degrees;
}

DegreeNoise::DegreeNoise(const ChoiceGraph& graph, std::size_t item_count) {
  for (const double degree : ItemDegrees(graph, item_count)) {
    weights_.Add(std::pow(degree, kNoisePower));
    log_weights_.push_back(static_cast<float>(kNoisePower * std::log(degree)));
  }
}

// Rejection sampling. The curve (d + γ)^0.75 lies under the line γ^0.75 + slope × d, for any slope
// at least that of its tangent at 0. The line is a mixture of the uniform distribution and the
// members' own edges, each of which is quick to draw from.
GroupAwareNoise::GroupAwareNoise(const ChoiceGraph& users, std::span<const UserIndex> members,
                                 std::size_t item_count, double gamma)
    : users_(users),
      members_(members),
      item_count_(item_count),
      gamma_(gamma),
      slope_(std::max(1.0, kNoisePower * std::pow(gamma, kNoisePower - 1))) {
  for (const UserIndex member : members) {
    sources_.Add(slope_ * users.EdgesOf(Ordinal(member)).total());
  }
  sources_.Add(std::pow(gamma, kNoisePower) * static_cast<double>(item_count));
}

ItemIndex GroupAwareNoise::Draw(Random& random) const {
  while (true) {
    auto item = static_cast<ItemIndex>(random.Below(item_count_));
    if (const std::size_t source = sources_.All().Draw(random); source < members_.size()) {
      const std::size_t member = Ordinal(members_[source]);
      item = users_.ItemsOf(member)[users_.EdgesOf(member).Draw(random)];
    }
    double degree = 0;
    for (const UserIndex member : members_) degree += users_.WeightOf(Ordinal(member), item);
    if (degree == 0) return item;
    const double bound = std::pow(gamma_, kNoisePower) + slope_ * degree;
    if (random.Uniform() * bound < std::pow(degree + gamma_, kNoisePower)) return item;
  }
}

}  // namespace potluck
