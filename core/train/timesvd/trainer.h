// Trains timeSVD++ (Koren 2009) on the latest rating of each user and item.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/data/matrix.h"
#include "core/data/progress.h"
#include "core/data/training_set.h"
#include "core/model/time_svd.h"

namespace potluck {

// Each adds terms to the one before it.
enum class SvdVariant {
  kSvd,              // μ + b_i + b_u + q_i · p_u
  kSvdPlusPlus,      // y_j, for the items that the user rated.
  kTimeSvdPlusPlus,  // The terms that depend on time, if any rating is dated.
};

// How one kind of term learns: at each rating, term += rate · (error · slope - penalty · term).
struct Step {
  float rate = 0;
  float penalty = 0;
};

// These apply to standardised ratings and to drifts between -1 and 1, so they suit any rating
// scale and any span of time.
struct TimeSvdSteps {
  Step user_bias{0.012F, 0.01F};     // b_u
  Step item_bias{0.002F, 0.1F};      // b_i
  Step user_factors{0.04F, 0.05F};   // p_u
  Step item_factors{0.012F, 0.1F};   // q_i
  Step implicit{0.016F, 0.01F};      // y_j
  Step bin_bias{0.002F, 0.1F};       // b_i,bin
  Step bias_drift{0.012F, 0.01F};    // α_u
  Step factor_drift{0.012F, 0.05F};  // a_u
  Step day_bias{0.003F, 0.4F};       // b_u,t
  Step day_factors{0.002F, 0.1F};    // p_u,t
  float decay = 0.97F;               // Multiplies every rate after each epoch.
};

struct TimeSvdOptions {
  std::uint64_t seed = 1;
  // Unset: until held-out ratings stop improving or, with too few to tell, a length that suits most
  // data.
  std::optional<std::size_t> epochs;
  SvdVariant variant = SvdVariant::kTimeSvdPlusPlus;
  std::size_t factors = 24;
  std::size_t bins = 30;  // At least 1. Fewer are used if the ratings span fewer days.
  TimeSvdSteps steps;
};

struct TimeSvdModel {
  RatingTimeline timeline;
  std::vector<RatingTerms> users;  // By UserIndex.
  Matrix items;                    // q_i, by ItemIndex; zeros for an item without ratings.
  std::vector<float> item_biases;  // b_i
  Matrix bin_biases;               // b_i,bin: a row per bin and a column per item.
  std::size_t epochs = 0;          // The length of training that gave these parameters.

  bool operator==(const TimeSvdModel&) const = default;
};

// Requires ratings. The result depends on the seed but not on the number of threads. Fails if
// training diverges.
absl::StatusOr<TimeSvdModel> TrainTimeSvd(const TrainingSet& data, const HeldOut& held_out,
                                          const TimeSvdOptions& options,
                                          const ProgressSink& progress);

// The predicted rating, not clipped to the scale.
float PredictRating(const TimeSvdModel& model, UserIndex user, ItemIndex item, Time time);

// The root mean squared error of PredictRating over the rated `rows`. Requires at least one.
double RatingError(const TimeSvdModel& model, std::span<const Interaction> rows);

}  // namespace potluck
