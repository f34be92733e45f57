// Looks at the store a few times a second, for what other processes have put there.

#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "absl/status/status.h"
#include "core/data/latest.h"
#include "server/served_models.h"
#include "storage/events/live_store.h"

namespace potluck {

// Safe to call from many threads. Both arguments must outlive it.
class VersionWatcher {
 public:
  VersionWatcher(ServedModels& models, LiveStore& live) : models_(models), live_(live) {}

  // Takes up the store's overrides and versions now.
  void Step();

  // Steps at once, and then regularly. `on_change` is called whenever the server becomes ready or
  // stops being so, and never after Stop. Ready is having a version, and live data that is whole.
  void Start(std::function<void(bool ready)> on_change);
  void Stop();

  // What keeps the live data from being current, if anything.
  absl::Status live_fault() const { return *live_fault_.Get(); }

 private:
  ServedModels& models_;
  LiveStore& live_;
  std::mutex mutex_;
  std::function<void(bool)> on_change_;
  bool ready_ = false;
  Latest<absl::Status> live_fault_{std::make_shared<const absl::Status>()};
  std::jthread thread_;
};

}  // namespace potluck
