// Fits the blend's weights by softmax likelihood.

#pragma once

#include <span>

#include "core/model/signal.h"
#include "core/train/blend/choice.h"

namespace potluck {

// The weights under which the choices are likeliest, drawn toward `prior` as if a few events spoke
// for it. A signal that never varies keeps its prior. The result does not depend on thread count.
SignalWeights FitWeights(std::span<const Choice> choices, const SignalWeights& prior);

}  // namespace potluck
