#include "core/train/timesvd/descent.h"

#include <gtest/gtest.h>

#include <cmath>
#include <span>
#include <vector>

#include "tests/core/train/timesvd/planted_ratings.h"

namespace potluck {
namespace {

constexpr UserIndex kUser{1};

TimeSvdSteps SameSteps(Step step) {
  return {step, step, step, step, step, step, step, step, step, step};
}

// Every number that training may change.
std::vector<float*> TermsOf(SvdParameters& parameters) {
  std::vector<std::span<float>> groups = {parameters.item_factors.values(),
                                          parameters.implicit.values(), parameters.item_biases,
                                          parameters.bin_biases.values()};
  for (RatingTerms& user : parameters.users) {
    groups.insert(groups.end(),
                  {std::span(&user.bias, 1), std::span(&user.bias_drift, 1), user.factors,
                   user.factor_drift, user.day_biases, user.day_factors});
  }
  std::vector<float*> terms;
  for (const std::span<float> group : groups) {
    for (float& term : group) terms.push_back(&term);
  }
  return terms;
}

class Descent : public testing::TestWithParam<SvdVariant> {
 protected:
  Descent() {
    Dataset tables = PlantRatings(3, 16).tables;
    for (std::size_t row = 0; row < tables.interactions.size(); row += 4) {
      tables.interactions[row].time = kNoTime;
    }
    data_ = MakeTrainingSet(std::move(tables));
    table_ = PrepareRatings(data_, GetParam() == SvdVariant::kTimeSvdPlusPlus ? 3 : 0, 1);
    Random random(1);
    parameters_ = InitialParameters(table_, {.variant = GetParam(), .factors = 11}, random);
    for (float* term : TermsOf(parameters_)) *term = 0.2F * random.Normal();
  }

  // Half the user's squared errors, from the model that would be served.
  double Loss() const {
    const TimeSvdModel model = ToModel(parameters_, table_);
    double loss = 0;
    for (const Visit& visit : data_.histories[Ordinal(kUser)]) {
      const double error = visit.rating - PredictRating(model, kUser, visit.item, visit.time);
      loss += std::pow(error / table_.rating_unit, 2) / 2;
    }
    return loss;
  }

  // The loss is quadratic in any one term, so a central difference is exact but for rounding.
  double SlopeAlong(float& term) {
    constexpr float kShift = 0.1F;
    const float value = term;
    term = value + kShift;
    const double above = Loss();
    term = value - kShift;
    const double below = Loss();
    term = value;
    return (above - below) / (2 * kShift);
  }

  SvdParameters After(const TimeSvdSteps& steps) const {
    SvdParameters moved = parameters_;
    DescendUser(table_, kUser, steps, 1, moved);
    return moved;
  }

  TrainingSet data_;
  RatingTable table_;
  SvdParameters parameters_;
};

TEST_P(Descent, MovesEveryTermDownTheFiniteDifferenceGradient) {
  constexpr float kRate = 1e-4F;
  SvdParameters moved = After(SameSteps({.rate = kRate}));
  const std::vector<float*> before = TermsOf(parameters_);
  const std::vector<float*> after = TermsOf(moved);
  int steep = 0;
  for (std::size_t term = 0; term < before.size(); ++term) {
    const double slope = SlopeAlong(*before[term]);
    EXPECT_NEAR((*before[term] - *after[term]) / kRate, slope, 0.005 + 0.005 * std::abs(slope))
        << "term " << term;
    if (std::abs(slope) > 0.1) ++steep;
  }
  EXPECT_GT(steep, 30);
}

TEST_P(Descent, ShrinksATermOnceForEachRatingThatUsesIt) {
  // So low a rate leaves only the penalty, which takes a tenth at each step.
  const SvdParameters moved = After(SameSteps({.rate = 1e-9F, .penalty = 1e8F}));
  const History& history = data_.histories[Ordinal(kUser)];
  const double kept = std::pow(0.9, history.size());
  const std::size_t item = Ordinal(history.front().item);
  const std::size_t user = Ordinal(kUser);
  EXPECT_NEAR(moved.users[user].bias, kept * parameters_.users[user].bias, 1e-6);
  EXPECT_NEAR(moved.users[user].factors[0], kept * parameters_.users[user].factors[0], 1e-6);
  EXPECT_NEAR(moved.item_biases[item], 0.9 * parameters_.item_biases[item], 1e-6);
  EXPECT_NEAR(moved.item_factors.Row(item)[0], 0.9 * parameters_.item_factors.Row(item)[0], 1e-6);
  if (GetParam() != SvdVariant::kSvd) {
    EXPECT_NEAR(moved.implicit.Row(item)[0], kept * parameters_.implicit.Row(item)[0], 1e-6);
  }
}

INSTANTIATE_TEST_SUITE_P(EveryVariant, Descent,
                         testing::Values(SvdVariant::kSvd, SvdVariant::kSvdPlusPlus,
                                         SvdVariant::kTimeSvdPlusPlus));

}  // namespace
}  // namespace potluck
