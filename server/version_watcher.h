// Looks at the store a few times a second, for what other processes have put there.

#pragma once

#include <functional>
#include <mutex>
#include <thread>

#include "absl/status/status.h"
#include "server/served_models.h"
#include "storage/events/live_store.h"

namespace potluck {

// Safe to call from many threads. Both arguments must outlive it.
class VersionWatcher {
 public:
  VersionWatcher(ServedModels& models, LiveStore& live) : models_(models), live_(live) {}

  // Takes up the store's overrides and versions now.
  void Step();

  // Steps at once, and then regularly. `on_ready` is called when there is a version to serve, and
  // never after Stop.
  void Start(std::function<void()> on_ready);
  void Stop();

 private:
  ServedModels& models_;
  LiveStore& live_;
  std::mutex mutex_;
  std::function<void()> on_ready_;
  absl::Status overrides_status_;
  std::jthread thread_;
};

}  // namespace potluck
