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
  const absl::Status status = live_.Refresh();
  if (std::exchange(overrides_status_, status) != status && !status.ok()) {
    spdlog::error("cannot take up catalogue edits and deletions: {}", status.ToString());
  }
  models_.Refresh();
  if (on_ready_ && models_.Active().ok()) std::exchange(on_ready_, nullptr)();
}

void VersionWatcher::Start(std::function<void()> on_ready) {
  {
    const std::lock_guard lock(mutex_);
    on_ready_ = std::move(on_ready);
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
  on_ready_ = nullptr;
}

}  // namespace potluck
