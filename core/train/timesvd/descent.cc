#include "core/train/timesvd/descent.h"

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

namespace potluck {
namespace {

// A Step at the current pace.
class Update {
 public:
  Update(Step step, float pace) : rate_(step.rate * pace), kept_(1 - rate_ * step.penalty) {}

  // `pull` is the error times the slope of the prediction along `term`.
  void operator()(float& term, float pull) const { term = kept_ * term + rate_ * pull; }

  // What the penalty alone leaves of a term after so many steps.
  float KeptAfter(std::size_t steps) const { return std::pow(kept_, static_cast<float>(steps)); }

 private:
  float rate_;
  float kept_;
};

class UserDescent {
 public:
  UserDescent(const RatingTable& table, UserIndex user, const TimeSvdSteps& steps, float pace,
              SvdParameters& parameters)
      : own_(table.users[Ordinal(user)]),
        steps_(steps),
        pace_(pace),
        parameters_(parameters),
        terms_(parameters.users[Ordinal(user)]),
        implicit_step_(parameters.implicit.rows() > 0 ? steps.implicit : Step{}, pace),
        implicit_(ImplicitFactors(parameters, own_)),
        taste_(implicit_.size()) {}

  void Run() {
    const std::vector<float> implicit_before = implicit_;
    for (const PreparedRating& rating : own_.ratings) {
      if (rating.day == PreparedRating::kUndated) {
        Learn</*kDated=*/false>(rating);
      } else {
        Learn</*kDated=*/true>(rating);
      }
    }
    if (parameters_.implicit.rows() > 0) ShareOutImplicit(implicit_before);
  }

 private:
  template <bool kDated>
  void Learn(const PreparedRating& rating) {
    const std::size_t width = taste_.size();
    float* const item = parameters_.item_factors.Row(Ordinal(rating.item)).data();
    float* const today = kDated ? terms_.day_factors.data() + rating.day * width : nullptr;
    const float drift = rating.drift;

    float match = 0;
#pragma omp simd reduction(+ : match)
    for (std::size_t factor = 0; factor < width; ++factor) {
      float taste = terms_.factors[factor] + implicit_[factor];
      if constexpr (kDated) taste += terms_.factor_drift[factor] * drift + today[factor];
      taste_[factor] = taste;
      match += taste * item[factor];
    }
    const float error = LearnBiases<kDated>(rating, rating.value - match);

    const Update item_step = At(steps_.item_factors);
    const Update user_step = At(steps_.user_factors);
    const Update drift_step = At(steps_.factor_drift);
    const Update day_step = At(steps_.day_factors);
    const Update implicit_step = implicit_step_;
#pragma omp simd
    for (std::size_t factor = 0; factor < width; ++factor) {
      const float pull = error * item[factor];
      item_step(item[factor], error * taste_[factor]);
      user_step(terms_.factors[factor], pull);
      implicit_step(implicit_[factor], pull);
      if constexpr (kDated) {
        drift_step(terms_.factor_drift[factor], pull * drift);
        day_step(today[factor], pull);
      }
    }
  }

  // Takes what the factors leave unexplained, and returns the error of the whole prediction.
  template <bool kDated>
  float LearnBiases(const PreparedRating& rating, float residual) {
    float& item_bias = parameters_.item_biases[Ordinal(rating.item)];
    const std::span<float> bins = parameters_.bin_biases.Row(Ordinal(rating.item));
    float bias = terms_.bias + item_bias;
    if (!bins.empty()) bias += bins[rating.bin];
    if constexpr (kDated) bias += terms_.bias_drift * rating.drift + terms_.day_biases[rating.day];

    const float error = residual - bias;
    At(steps_.user_bias)(terms_.bias, error);
    At(steps_.item_bias)(item_bias, error);
    if (!bins.empty()) At(steps_.bin_bias)(bins[rating.bin], error);
    if constexpr (kDated) {
      At(steps_.bias_drift)(terms_.bias_drift, error * rating.drift);
      At(steps_.day_bias)(terms_.day_biases[rating.day], error);
    }
    return error;
  }

  // A step shrinks each of the user's y_j by one factor and adds one vector to all. So only their
  // scaled sum is followed from rating to rating, and here each y_j catches up exactly.
  void ShareOutImplicit(std::span<const float> before) {
    const float kept = implicit_step_.KeptAfter(own_.ratings.size());
    const float share = 1 / std::sqrt(static_cast<float>(own_.ratings.size()));
    std::vector<float> added(before.size());
    for (std::size_t factor = 0; factor < added.size(); ++factor) {
      added[factor] = share * (implicit_[factor] - kept * before[factor]);
    }
    for (const PreparedRating& rating : own_.ratings) {
      const std::span<float> implicit = parameters_.implicit.Row(Ordinal(rating.item));
#pragma omp simd
      for (std::size_t factor = 0; factor < added.size(); ++factor) {
        implicit[factor] = kept * implicit[factor] + added[factor];
      }
    }
  }

  Update At(Step step) const { return {step, pace_}; }

  const UserRatings& own_;
  const TimeSvdSteps steps_;
  const float pace_;
  SvdParameters& parameters_;
  RatingTerms& terms_;
  const Update implicit_step_;
  std::vector<float> implicit_;  // |R(u)|^-½ Σ y_j
  std::vector<float> taste_;     // All that multiplies q_i in the current rating.
};

}  // namespace

void DescendUser(const RatingTable& table, UserIndex user, const TimeSvdSteps& steps, float pace,
                 SvdParameters& parameters) {
  if (table.users[Ordinal(user)].ratings.empty()) return;
  UserDescent(table, user, steps, pace, parameters).Run();
}

}  // namespace potluck
