#include "core/train/timesvd/parameters.h"

#include <cmath>
#include <span>
#include <utility>

#include "core/model/kernels.h"

namespace potluck {
namespace {

constexpr float kInitialSpread = 0.025F;

void Randomise(std::span<float> factors, Random& random) {
  for (float& factor : factors) {
    factor = kInitialSpread * static_cast<float>(2 * random.Uniform() - 1);
  }
}

void Scale(std::span<float> values, float scale) {
  for (float& value : values) value *= scale;
}

RatingTerms ToServedTerms(RatingTerms terms, std::span<const float> implicit,
                          const RatingTable& table) {
  for (std::size_t factor = 0; factor < implicit.size(); ++factor) {
    terms.factors[factor] += implicit[factor];
  }
  const float unit = table.rating_unit;
  terms.bias *= unit;
  terms.bias_drift *= unit / table.drift_unit;
  Scale(terms.factors, unit);
  Scale(terms.factor_drift, unit / table.drift_unit);
  Scale(terms.day_biases, unit);
  Scale(terms.day_factors, unit);
  return terms;
}

}  // namespace

SvdParameters InitialParameters(const RatingTable& table, const TimeSvdOptions& options,
                                Random& random) {
  const std::size_t items = table.item_count;
  const std::size_t width = options.factors;
  SvdParameters parameters{
      .users = std::vector<RatingTerms>(table.users.size()),
      .item_factors = Matrix(items, width),
      .implicit = Matrix(options.variant == SvdVariant::kSvd ? 0 : items, width),
      .item_biases = std::vector<float>(items),
      .bin_biases = Matrix(items, table.timeline.bins)};

  std::vector<bool> rated(items);
  for (std::size_t user = 0; user < table.users.size(); ++user) {
    const UserRatings& own = table.users[user];
    if (own.ratings.empty()) continue;
    parameters.users[user] = {.mean_day = own.mean_day,
                              .factors = std::vector<float>(width),
                              .factor_drift = std::vector<float>(own.days.empty() ? 0 : width),
                              .days = own.days,
                              .day_biases = std::vector<float>(own.days.size()),
                              .day_factors = std::vector<float>(own.days.size() * width)};
    Randomise(parameters.users[user].factors, random);
    for (const PreparedRating& rating : own.ratings) rated[Ordinal(rating.item)] = true;
  }
  for (std::size_t item = 0; item < items; ++item) {
    if (rated[item]) Randomise(parameters.item_factors.Row(item), random);
  }
  return parameters;
}

std::vector<float> ImplicitFactors(const SvdParameters& parameters, const UserRatings& user) {
  std::vector<float> sum(parameters.item_factors.columns());
  if (parameters.implicit.rows() == 0) return sum;
  for (const PreparedRating& rating : user.ratings) {
    Accumulate(1, parameters.implicit.Row(Ordinal(rating.item)), sum);
  }
  Scale(sum, 1 / std::sqrt(static_cast<float>(user.ratings.size())));
  return sum;
}

TimeSvdModel ToModel(SvdParameters parameters, const RatingTable& table) {
  TimeSvdModel model{.timeline = table.timeline,
                     .users = std::vector<RatingTerms>(table.users.size()),
                     .items = parameters.item_factors,
                     .item_biases = parameters.item_biases,
                     .bin_biases = Matrix(table.timeline.bins, table.item_count)};
  for (std::size_t user = 0; user < table.users.size(); ++user) {
    if (parameters.users[user].factors.empty()) continue;
    model.users[user] = ToServedTerms(std::move(parameters.users[user]),
                                      ImplicitFactors(parameters, table.users[user]), table);
  }
  Scale(model.item_biases, table.rating_unit);
  for (std::size_t item = 0; item < table.item_count; ++item) {
    for (std::size_t bin = 0; bin < table.timeline.bins; ++bin) {
      model.bin_biases.Row(bin)[item] = table.rating_unit * parameters.bin_biases.Row(item)[bin];
    }
  }
  return model;
}

SvdParameters CopyFor(std::span<const UserIndex> users, const SvdParameters& parameters) {
  SvdParameters copy{.users = std::vector<RatingTerms>(parameters.users.size()),
                     .item_factors = parameters.item_factors,
                     .implicit = parameters.implicit,
                     .item_biases = parameters.item_biases,
                     .bin_biases = parameters.bin_biases};
  for (const UserIndex user : users) copy.users[Ordinal(user)] = parameters.users[Ordinal(user)];
  return copy;
}

}  // namespace potluck
