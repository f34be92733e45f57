// Everything that changes between trainings, and the one way to change it. See docs/live.md.

#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>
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

// For as long as this is held, the live data stays whole.
using ReadPass = std::shared_lock<std::shared_mutex>;

// A LocalStore on one machine, or a Replica on each of several. Safe to call from many threads.
class LiveStore {
 public:
  virtual ~LiveStore() = default;

  // By the time it returns, the change is on disk and every attached version reflects it. Changes
  // that wait together share one sync. Reads no clock, and applying a change again does no more,
  // so one that failed can be repeated.
  virtual absl::StatusOr<Receipt> Apply(const store::Change& change) = 0;

  // Regular upkeep, by one thread at a time. Fails with whatever keeps the data from being current.
  virtual absl::Status Refresh() = 0;

  // Fails unless the data is whole, and reflects the event log up to `min_log_position`.
  virtual absl::StatusOr<ReadPass> BeginRead(std::uint64_t min_log_position) = 0;

  // These first take up what other processes have written.
  virtual absl::StatusOr<v1::Overrides> ExportOverrides() = 0;
  virtual absl::StatusOr<v1::ExportEventsResponse> ExportEvents(
      const v1::ExportEventsRequest& request) = 0;

  // Empty unless this is a replica.
  virtual std::optional<v1::ReplicaState> replica_state() const = 0;

  // Purges the log, unless that has been done since the last deletion. One thread at a time.
  absl::Status PurgeDeleted();

  // Keeps `version` current for as long as the result is held.
  std::shared_ptr<LiveVersion> Attach(ModelVersion version);

  std::shared_ptr<const v1::Overrides> overrides() const;

  // For reading and upkeep; writes go through Apply. FAILED_PRECONDITION if there is no log.
  absl::StatusOr<EventLog*> log() const;

  OutcomeTally& tally() { return tally_; }
  const OutcomeTally& tally() const { return tally_; }

 protected:
  // `log` may be null; `events` is its folder.
  LiveStore(std::shared_ptr<EventLog> log, const std::filesystem::path& events)
      : log_(std::move(log)), purged_file_(events / "PURGED") {}

  // Brings every attached version in line. Calls must take turns.
  void SetOverrides(std::shared_ptr<const v1::Overrides> overrides);

  // Says that the log has no event of anyone whom `overrides` deletes.
  void NoteErased(const v1::Overrides& overrides) {
    erased_users_ = overrides.deleted_user_digests_size();
  }

 private:
  OutcomeTally tally_;
  std::shared_ptr<EventLog> log_;
  std::filesystem::path purged_file_;  // Says how many deletions the last purge covered.
  std::atomic<int> erased_users_ = 0;

  mutable std::mutex versions_mutex_;
  std::shared_ptr<const v1::Overrides> overrides_;
  std::vector<std::weak_ptr<LiveVersion>> versions_;
};

}  // namespace potluck
