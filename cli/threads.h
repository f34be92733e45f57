// How many threads a command uses.

#pragma once

#include <tbb/global_control.h>

#include <cstddef>

#include "cli/command.h"

namespace potluck {

// The cores that this process may use, within its container's CPU quota.
std::size_t AvailableCores();

// Declares --threads, and sets `threads` to its default.
void AddThreadsFlag(Command& command, std::size_t& threads);

// Parallel loops use at most `threads` threads while the result lives.
inline tbb::global_control LimitThreads(std::size_t threads) {
  return {tbb::global_control::max_allowed_parallelism, threads};
}

}  // namespace potluck
