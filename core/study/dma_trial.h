// Puts one of the methods of DMA's comparison to a set of groups (Jia et al. 2021, section 5).

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/eval/estimate.h"
#include "core/study/dma_metrics.h"
#include "core/train/assemble.h"

namespace potluck {

// Ratings, split in two.
struct DmaData {
  TrainingSet train;
  HeldOut test;
  std::vector<TrueRatings> trained_ratings;   // By UserIndex.
  std::vector<TrueRatings> test_ratings;      // By UserIndex.
  std::vector<std::vector<Time>> test_times;  // By UserIndex; those of the dated test ratings.
  float threshold = 0;                        // Of the F-measure: the mean training rating.
};

// Holds out a random fifth of the latest ratings. Fails if too few of them are dated.
absl::StatusOr<DmaData> SplitRatings(Dataset tables, std::uint64_t seed);

// One member of the SVD family, both as it was trained and as it is served.
struct RatingPredictor {
  TimeSvdModel factors;
  TrainedModel served;
};

// Finds the length of training on a part of the training ratings, then trains on them all.
absl::StatusOr<RatingPredictor> TrainPredictor(const DmaData& data, TimeSvdOptions options);

// How predicted ratings become the group's.
enum class DmaRule { kAverage, kLeastMisery, kMostPleasure, kActivity, kWbf, kMcs };

struct DmaTrial {
  DmaRule rule = DmaRule::kActivity;
  std::size_t n = 10;
  int window_days = 90;
  std::uint64_t seed = 1;  // Decides the groups' moments, which are the same under every rule.
};

// One tally for each group; an empty one where the measure is undefined.
struct DmaScores {
  std::vector<Tally> ndcg;
  std::vector<Tally> f_measure;
};

// Each group is asked for at the moment of one of its members' test ratings, drawn at random. It
// ranks the items that some member rated in the test, and none in training.
absl::StatusOr<DmaScores> RunDmaTrial(const DmaData& data, const RatingPredictor& predictor,
                                      std::span<const std::vector<UserIndex>> groups,
                                      const DmaTrial& trial);

}  // namespace potluck
