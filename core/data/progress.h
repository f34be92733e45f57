// How long-running work reports on itself.

#pragma once

#include <functional>
#include <string_view>

namespace potluck {

// Told, from one thread at a time, that `done` (0 to 1) of `stage` is finished. A stage that
// stops early jumps to 1.
using ProgressSink = std::function<void(std::string_view stage, double done)>;

inline void IgnoreProgress(std::string_view /*stage*/, double /*done*/) {}

}  // namespace potluck
