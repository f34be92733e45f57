// Progress on standard error.

#pragma once

#include "core/data/progress.h"

namespace potluck {

// Shows each stage with its share done and the time that it has left. A terminal gets one line
// that changes; a log gets a line every few seconds. Both keep a line for each finished stage.
ProgressSink ProgressPrinter();

}  // namespace potluck
