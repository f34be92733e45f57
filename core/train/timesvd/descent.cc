#include "core/train/timesvd/descent.h"

#include <Eigen/Core>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "core/search/vector_math.h"

namespace potluck {
namespace {

constexpr int kLanes = 8;
using Lanes = Eigen::Array<float, kLanes, 1>;

constexpr std::size_t kFetchedAhead = 6;  // Ratings.

// A Step at the current pace.
class Update {
 public:
  Update(Step step, float pace) : rate_(step.rate * pace), kept_(1 - rate_ * step.penalty) {}

  // `pull` is the error times the slope of the prediction along `term`.
  template <typename Term, typename Pull>
  void operator()(Term&& term, const Pull& pull) const {
    term = kept_ * term + rate_ * pull;
  }

  // What the penalty alone leaves of a term after so many steps.
  float KeptAfter(std::size_t steps) const { return std::pow(kept_, static_cast<float>(steps)); }

 private:
  float rate_;
  float kept_;
};

// Calls `work(chunk)` until all `width` factors are covered, where `chunk(vector)` is a view of as
// many of them as fit a register, or of one of the rest.
template <typename Work>
void ForEachChunk(std::size_t width, const Work& work) {
  std::size_t at = 0;
  for (; at + kLanes <= width; at += kLanes) {
    work([at](float* vector) { return Eigen::Map<Lanes>(vector + at); });
  }
  for (; at < width; ++at) {
    work([at](float* vector) { return Eigen::Map<Eigen::Array<float, 1, 1>>(vector + at); });
  }
}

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

  [[gnu::flatten]] void Run() {
    const std::vector<float> implicit_before = implicit_;
    const std::span<const PreparedRating> ratings = own_.ratings;
    for (std::size_t at = 0; at < ratings.size(); ++at) {
      if (at + kFetchedAhead < ratings.size()) Fetch(ratings[at + kFetchedAhead]);
      if (ratings[at].day == PreparedRating::kUndated) {
        Learn</*kDated=*/false>(ratings[at]);
      } else {
        Learn</*kDated=*/true>(ratings[at]);
      }
    }
    if (parameters_.implicit.rows() > 0) ShareOutImplicit(implicit_before);
  }

 private:
  // Each step waits for the one before it, so none should also wait for memory.
  void Fetch(const PreparedRating& rating) const {
    Prefetch(parameters_.item_factors.Row(Ordinal(rating.item)));
    __builtin_prefetch(parameters_.bin_biases.Row(Ordinal(rating.item)).data() + rating.bin);
  }

  template <bool kDated>
  void Learn(const PreparedRating& rating) {
    const std::size_t width = taste_.size();
    float* const item = parameters_.item_factors.Row(Ordinal(rating.item)).data();
    float* const user = terms_.factors.data();
    float* const implicit = implicit_.data();
    float* const taste = taste_.data();
    float* const user_drift = terms_.factor_drift.data();
    float* const today = kDated ? terms_.day_factors.data() + rating.day * width : nullptr;
    const float drift = rating.drift;

    Lanes match = Lanes::Zero();
    float rest = 0;
    ForEachChunk(width, [&](const auto& chunk) {
      auto sum = (chunk(user) + chunk(implicit)).eval();
      if constexpr (kDated) sum += chunk(user_drift) * drift + chunk(today);
      chunk(taste) = sum;
      if constexpr (decltype(sum)::SizeAtCompileTime == kLanes) {
        match += sum * chunk(item);
      } else {
        rest += (sum * chunk(item)).value();
      }
    });
    const float error = LearnBiases<kDated>(rating, rating.value - rest - match.sum());

    const Update item_step = item_step_;
    const Update user_step = user_step_;
    const Update implicit_step = implicit_step_;
    const Update drift_step = drift_step_;
    const Update day_step = day_step_;
    ForEachChunk(width, [&](const auto& chunk) {
      const auto pull = (error * chunk(item)).eval();
      item_step(chunk(item), error * chunk(taste));
      user_step(chunk(user), pull);
      implicit_step(chunk(implicit), pull);
      if constexpr (kDated) {
        drift_step(chunk(user_drift), pull * drift);
        day_step(chunk(today), pull);
      }
    });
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
    user_bias_step_(terms_.bias, error);
    item_bias_step_(item_bias, error);
    if (!bins.empty()) bin_bias_step_(bins[rating.bin], error);
    if constexpr (kDated) {
      bias_drift_step_(terms_.bias_drift, error * rating.drift);
      day_bias_step_(terms_.day_biases[rating.day], error);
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
      float* const implicit = parameters_.implicit.Row(Ordinal(rating.item)).data();
      ForEachChunk(added.size(), [&](const auto& chunk) {
        chunk(implicit) = kept * chunk(implicit) + chunk(added.data());
      });
    }
  }

  const UserRatings& own_;
  const TimeSvdSteps& steps_;
  const float pace_;
  SvdParameters& parameters_;
  RatingTerms& terms_;
  const Update user_bias_step_{steps_.user_bias, pace_};
  const Update item_bias_step_{steps_.item_bias, pace_};
  const Update bin_bias_step_{steps_.bin_bias, pace_};
  const Update bias_drift_step_{steps_.bias_drift, pace_};
  const Update day_bias_step_{steps_.day_bias, pace_};
  const Update item_step_{steps_.item_factors, pace_};
  const Update user_step_{steps_.user_factors, pace_};
  const Update drift_step_{steps_.factor_drift, pace_};
  const Update day_step_{steps_.day_factors, pace_};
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
