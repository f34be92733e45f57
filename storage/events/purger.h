// Gets deleted users' events out of the log's files, where they would linger after being erased.

#pragma once

#include <functional>
#include <stop_token>
#include <thread>

#include "absl/status/status.h"
#include "storage/events/live_store.h"

namespace potluck {

// Purges the log soon after each deletion, also one from before a restart, until it is destroyed.
// A purge rewrites the whole log, so it rests twenty times as long as the last one took.
class Purger {
 public:
  // `live` must outlive this. A failed purge goes to `report`, and is tried again.
  Purger(LiveStore& live, std::function<void(const absl::Status&)> report);

 private:
  void Run(const std::stop_token& stop) const;

  LiveStore& live_;
  std::function<void(const absl::Status&)> report_;
  std::jthread thread_;
};

}  // namespace potluck
