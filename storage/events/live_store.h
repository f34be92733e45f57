// Everything that changes between trainings, and the one way to change it. See docs/live.md.

#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "storage/events/event_batch.h"
#include "storage/events/event_log.h"
#include "storage/events/live_version.h"
#include "storage/events/overrides.h"

namespace potluck {

// Where a store keeps its live events unless told otherwise.
inline std::filesystem::path DefaultEventsFolder(const std::filesystem::path& store) {
  return store / "events";
}

// How many events have had each outcome.
class OutcomeTally {
 public:
  void Count(v1::Outcome outcome) { ++counts_[outcome]; }
  std::uint64_t Of(v1::Outcome outcome) const { return counts_[outcome]; }

 private:
  std::array<std::atomic<std::uint64_t>, v1::Outcome_ARRAYSIZE> counts_{};
};

// Safe to call from many threads.
class LiveStore {
 public:
  // With an empty `events` there are overrides only. Fails as EventLog::Open does.
  static absl::StatusOr<std::unique_ptr<LiveStore>> Open(const std::filesystem::path& store,
                                                         const std::filesystem::path& events);

  // By the time it returns, the change is on disk and every attached version reflects it. Changes
  // that wait together share one sync. Reads no clock, and applying a change again does no more,
  // so one that failed can be repeated.
  absl::StatusOr<Receipt> Apply(const store::Change& change);

  // Takes up the overrides that other processes have written to the store.
  absl::Status Refresh();

  // Purges the log, unless that has been done since the last deletion. One thread at a time.
  absl::Status PurgeDeleted();

  // Keeps `version` current for as long as the result is held.
  std::shared_ptr<LiveVersion> Attach(ModelVersion version);

  std::shared_ptr<const v1::Overrides> overrides() const;

  // For reading and upkeep; writes go through Apply. FAILED_PRECONDITION if there is no log.
  absl::StatusOr<EventLog*> log() const;

  OutcomeTally& tally() { return tally_; }
  const OutcomeTally& tally() const { return tally_; }

 private:
  struct Waiter {
    const store::Change* change = nullptr;
    absl::StatusOr<Receipt> result = Receipt();
    bool done = false;
  };

  explicit LiveStore(const std::filesystem::path& store) : file_(store) {}

  // Only the thread that is `writing_` calls these.
  void ApplyInOrder(std::span<Waiter* const> waiters);
  absl::Status ApplyTogether(std::span<Waiter* const> waiters);
  absl::StatusOr<std::size_t> ApplyOverrides(const store::Change& change);
  absl::Status ReloadOverrides();
  absl::StatusOr<std::size_t> EraseDeletedUsers();

  OutcomeTally tally_;
  OverridesFile file_;
  std::shared_ptr<EventLog> log_;
  std::filesystem::path purged_file_;       // Says how many deletions the last purge covered.
  std::optional<std::string> fingerprint_;  // Of `overrides_`.
  // The deletions that the log is known to reflect.
  Latest<v1::Overrides> erased_{std::make_shared<const v1::Overrides>()};

  std::mutex queue_mutex_;
  std::condition_variable turn_;
  std::vector<Waiter*> queue_;
  bool writing_ = false;

  mutable std::mutex versions_mutex_;
  std::shared_ptr<const v1::Overrides> overrides_;
  std::vector<std::weak_ptr<LiveVersion>> versions_;
};

}  // namespace potluck
