// Implicit-feedback matrix factorisation (Hu, Koren and Volinsky 2008), with each least-squares
// problem solved by a few conjugate-gradient steps (Takács et al. 2011).

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/data/matrix.h"
#include "core/data/progress.h"
#include "core/data/training_set.h"

namespace potluck {

// The loss is Σ c (liked - user · item)² over all pairs, + penalty × the squared parameters, where
// c = 1 + confidence × log(1 + the like's weight).
struct AlsOptions {
  std::uint64_t seed = 1;
  std::size_t factors = 128;
  std::size_t iterations = 10;
  float confidence = 30;
  float penalty = 100;  // Above 0.
};

struct AlsModel {
  Matrix users;  // By UserIndex; zeros for a user without likes.
  Matrix items;  // By ItemIndex; zeros for an item that nobody likes.
};

// `likes` is by UserIndex. The result depends on the seed but not on the number of threads.
AlsModel TrainAls(std::span<const std::vector<Like>> likes, std::size_t items,
                  const AlsOptions& options, const ProgressSink& progress);

}  // namespace potluck
