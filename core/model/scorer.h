// Each scorer of the API as weights over the signals.

#pragma once

#include "absl/status/status.h"
#include "core/model/model.h"

namespace potluck {

SignalWeights WeightsOf(const Model& model, v1::Scorer scorer);

// What a request for `scorer` gets when it names no aggregation.
v1::Aggregation DefaultAggregation(const Model& model, v1::Scorer scorer);

// FAILED_PRECONDITION, naming what the model lacks, unless it can do what is asked.
absl::Status CheckSupported(const Model& model, v1::Scorer scorer);
absl::Status CheckSupported(const Model& model, v1::Aggregation aggregation);

}  // namespace potluck
