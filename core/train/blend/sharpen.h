// Moves the blend's weights to suit the top of a list. Likelihood spends as much on an item in
// place 5,000 as on one in place 5, and nobody sees the former.

#pragma once

#include <span>

#include "core/model/signal.h"
#include "core/train/blend/choice.h"

namespace potluck {

// The weights near `start` under which the chosen items rank highest among those that `start`
// puts first. The result does not depend on thread count.
SignalWeights Sharpen(std::span<const Choice> choices, const SignalWeights& start);

}  // namespace potluck
