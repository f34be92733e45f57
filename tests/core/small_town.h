// A made-up town that trains in a moment.

#pragma once

#include "core/data/sample.h"
#include "core/train/blend/tune.h"
#include "core/train/trainer.h"

namespace potluck {

inline const SampleOptions kSmallTown = {.users = 120, .items = 90, .visits = 2'400};

inline TrainOptions QuickOptions() {
  TrainOptions options;
  options.parts.cagr.dimensions = 16;
  options.parts.cagr.negatives = 32;
  options.parts.cagr.examples = 6'000;
  options.parts.als.factors = 12;
  return options;
}

// Has every part, and a blend in which every signal has some weight.
inline TrainedModel QuickModel(Dataset tables) {
  const TrainingSet data = MakeTrainingSet(Canonical(std::move(tables)));
  PartOptions options = QuickOptions().parts;
  TrainedModel trained = Assemble(data, TrainParts(data, {}, options, IgnoreProgress).value());
  trained.model.blend = SafeBlend();
  for (float& weight : trained.model.blend) weight += 0.05F;
  return trained;
}

}  // namespace potluck
