// Exports whose pages all show one position in the stream, so that a replica can start from them.

#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <string>

#include "absl/status/statusor.h"
#include "storage/events/event_log.h"

namespace potluck {

// Safe to call from many threads. `log` must outlive it.
class SnapshotExports {
 public:
  explicit SnapshotExports(const EventLog& log) : log_(log) {}

  // ABORTED for the token of an export that has expired, or that another replica began.
  absl::StatusOr<v1::ExportEventsResponse> Page(v1::ExportEventsRequest request);

  // Ends the exports whose callers have gone quiet.
  void Expire();

 private:
  struct Open {
    Snapshot snapshot;
    std::chrono::steady_clock::time_point expiry;
  };

  absl::StatusOr<Snapshot> SnapshotFor(const std::string& key, bool is_new);

  const EventLog& log_;
  std::mutex mutex_;
  std::map<std::string, Open> open_;  // By the start of their page tokens.
};

}  // namespace potluck
