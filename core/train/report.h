// Writes up a training run.

#pragma once

#include "core/train/blend/tune.h"
#include "core/train/parts.h"

namespace potluck {

// The counts, and a note on each model that the data does not allow.
void ReportData(const TrainingSet& data, store::TrainingReport& report);

void ReportValidation(const Validation& validation, const Tuning& tuning,
                      store::TrainingReport& report);

void ReportOptions(const TrainingSet& data, const PartOptions& options,
                   store::TrainingReport& report);

}  // namespace potluck
