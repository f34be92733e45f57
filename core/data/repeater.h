// Upkeep on a thread of its own.

#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>
#include <utility>

namespace potluck {

using Pause = std::chrono::steady_clock::duration;

// Calls `step` after `first`, and again after each pause that it returns, until the result is
// destroyed.
inline std::jthread Repeat(Pause first, std::function<Pause()> step) {
  return std::jthread([first, step = std::move(step)](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any stopped;
    Pause pause = first;
    while (!stopped.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); })) {
      pause = step();
    }
  });
}

}  // namespace potluck
