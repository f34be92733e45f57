#include "core/model/scorer.h"

namespace potluck {

SignalWeights WeightsOf(const Model& model, v1::Scorer scorer) {
  switch (scorer) {
    case v1::SCORER_CAGR:
      return UnitWeights({Signal::kCagr, Signal::kCagrBias});
    case v1::SCORER_TIME_SVD:
      return UnitWeights({Signal::kTimeSvd, Signal::kRatingOffset, Signal::kRatingBias});
    case v1::SCORER_ALS:
      return UnitWeights({Signal::kAls});
    case v1::SCORER_VISITS:
      return UnitWeights({Signal::kVisits});
    case v1::SCORER_POPULARITY:
      return UnitWeights({Signal::kPopularity, Signal::kOutingShare});
    default:
      return model.blend;
  }
}

v1::Aggregation DefaultAggregation(const Model& model, v1::Scorer scorer) {
  if (scorer == v1::SCORER_BLEND) return model.defaults.aggregation;
  if (scorer == v1::SCORER_CAGR && model.attention) return v1::AGGREGATION_ATTENTION;
  if (scorer == v1::SCORER_TIME_SVD && model.end_time != kNoTime) return v1::AGGREGATION_ACTIVITY;
  return v1::AGGREGATION_AVERAGE;
}

absl::Status CheckSupported(const Model& model, v1::Scorer scorer) {
  if (scorer == v1::SCORER_TIME_SVD && !model.timeline) {
    return absl::FailedPreconditionError(
        "scorer: timeSVD++ needs ratings, and this model was trained without any");
  }
  if ((scorer == v1::SCORER_CAGR && WidthOf(model, Block::kCagr) == 0) ||
      (scorer == v1::SCORER_ALS && WidthOf(model, Block::kAls) == 0)) {
    return absl::FailedPreconditionError("scorer: this model was trained without it");
  }
  return absl::OkStatus();
}

absl::Status CheckSupported(const Model& model, v1::Aggregation aggregation) {
  if (aggregation == v1::AGGREGATION_ATTENTION && !model.attention) {
    return absl::FailedPreconditionError(
        "aggregation: attention needs group data, and this model was trained without any");
  }
  if (aggregation == v1::AGGREGATION_ACTIVITY && model.end_time == kNoTime) {
    return absl::FailedPreconditionError(
        "aggregation: activity needs timestamps, and this model was trained without any");
  }
  return absl::OkStatus();
}

}  // namespace potluck
