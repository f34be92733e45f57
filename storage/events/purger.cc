#include "storage/events/purger.h"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>

namespace potluck {

Purger::Purger(LiveStore& live, std::function<void(const absl::Status&)> report)
    : live_(live), report_(std::move(report)), thread_(std::bind_front(&Purger::Run, this)) {}

void Purger::Run(const std::stop_token& stop) const {
  using Clock = std::chrono::steady_clock;
  constexpr int kRestPerWork = 20;
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any stopped;
  for (Clock::duration rest = std::chrono::seconds(1);
       !stopped.wait_for(lock, stop, rest, [&] { return stop.stop_requested(); });) {
    const Clock::time_point start = Clock::now();
    const absl::Status status = live_.PurgeDeleted();
    rest = std::chrono::seconds(status.ok() ? 1 : 60) + kRestPerWork * (Clock::now() - start);
    if (!status.ok() && !absl::IsUnavailable(status)) report_(status);
  }
}

}  // namespace potluck
