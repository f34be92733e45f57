// timeSVD++'s terms while they are being trained, in the units of a RatingTable.

#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/data/matrix.h"
#include "core/data/random.h"
#include "core/train/timesvd/rating_table.h"
#include "core/train/timesvd/trainer.h"

namespace potluck {

struct SvdParameters {
  std::vector<RatingTerms> users;  // By UserIndex. Here `factors` is p_u alone.
  Matrix item_factors;             // q_i
  Matrix implicit;                 // y_j; no rows in plain SVD.
  std::vector<float> item_biases;  // b_i
  Matrix bin_biases;               // b_i,bin: a row per item and a column per bin.
};

// Small random p_u and q_i for the users and items that have ratings, and zeros for the rest.
SvdParameters InitialParameters(const RatingTable& table, const TimeSvdOptions& options,
                                Random& random);

// |R(u)|^-½ Σ y_j; zeros in plain SVD. Requires a user with ratings.
std::vector<float> ImplicitFactors(const SvdParameters& parameters, const UserRatings& user);

// The same predictions, on the data's own rating scale and in days.
TimeSvdModel ToModel(SvdParameters parameters, const RatingTable& table);

// A copy with the terms of `users` alone. The users' terms are most of the whole.
SvdParameters CopyFor(std::span<const UserIndex> users, const SvdParameters& parameters);

}  // namespace potluck
