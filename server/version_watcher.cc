#include "server/version_watcher.h"

#include <spdlog/spdlog.h>

#include <chrono>
#include <utility>

#include "core/data/repeater.h"

namespace potluck {
namespace {

constexpr std::chrono::milliseconds kPause(200);

}  // namespace

void VersionWatcher::Step() {
  const std::lock_guard lock(mutex_);
  if (const absl::Status fault = live_.Refresh(); fault != live_fault()) {
    live_fault_.Set(std::make_shared<const absl::Status>(fault));
    if (fault.ok()) {
      spdlog::info("the live data is current");
    } else {
      spdlog::warn("the live data is not current: {}", std::string(fault.message()));
    }
  }
  models_.Refresh();
  const bool ready = models_.Active().ok() && live_.BeginRead(0).ok();
  if (on_change_ && std::exchange(ready_, ready) != ready) on_change_(ready);
}

void VersionWatcher::Start(std::function<void(bool)> on_change) {
  {
    const std::lock_guard lock(mutex_);
    on_change_ = std::move(on_change);
  }
  Step();
  thread_ = Repeat(kPause, [this] {
    Step();
    return kPause;
  });
}

void VersionWatcher::Stop() {
  thread_ = {};
  const std::lock_guard lock(mutex_);
  on_change_ = nullptr;
}

}  // namespace potluck
