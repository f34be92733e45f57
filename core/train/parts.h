// Trains each part of a model.

#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "core/train/assemble.h"
#include "core/train/validation.h"

namespace potluck {

struct PartOptions {
  CagrOptions cagr;
  TimeSvdOptions time_svd;
  AlsOptions als;
};

// Trains every part that the data allows, stopping early where `held_out` says so. Writes the
// lengths of training back to `options`, so that a second call repeats them on more data.
absl::StatusOr<Parts> TrainParts(const TrainingSet& data, const HeldOut& held_out,
                                 PartOptions& options, const ProgressSink& progress);

// `options` with the confidence and penalty under which ALS alone does best on the validation.
absl::StatusOr<AlsOptions> TuneAls(const Validation& validation, v1::SeenPolicy seen_policy,
                                   AlsOptions options, const ProgressSink& progress);

}  // namespace potluck
