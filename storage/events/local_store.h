// The live data of one machine: events in its own log, and overrides in the store's file.

#pragma once

#include <condition_variable>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "storage/events/live_store.h"

namespace potluck {

class LocalStore final : public LiveStore {
 public:
  // With an empty `events` there are overrides only. Fails as EventLog::Open does, or with
  // FAILED_PRECONDITION for what belongs to replicas, whose overrides it can only read.
  static absl::StatusOr<std::unique_ptr<LiveStore>> Open(const std::filesystem::path& store,
                                                         const std::filesystem::path& events);

  absl::StatusOr<Receipt> Apply(const store::Change& change) override;
  absl::Status Refresh() override;
  absl::StatusOr<ReadPass> BeginRead(std::uint64_t min_log_position) override;
  absl::StatusOr<v1::Overrides> ExportOverrides() override;
  absl::StatusOr<v1::ExportEventsResponse> ExportEvents(
      const v1::ExportEventsRequest& request) override;
  std::optional<v1::ReplicaState> replica_state() const override { return std::nullopt; }

 private:
  struct Waiter {
    const store::Change* change = nullptr;
    absl::StatusOr<Receipt> result = Receipt();
    bool done = false;
  };

  LocalStore(const std::filesystem::path& store, std::shared_ptr<EventLog> log,
             const std::filesystem::path& events)
      : LiveStore(std::move(log), events), file_(store) {}

  // Only the thread that is `writing_` calls these.
  void ApplyInOrder(std::span<Waiter* const> waiters);
  absl::Status ApplyTogether(std::span<Waiter* const> waiters);
  absl::StatusOr<std::size_t> ApplyOverrides(const store::Change& change);
  absl::Status ReloadOverrides();
  absl::StatusOr<std::size_t> EraseDeletedUsers();

  OverridesFile file_;
  // These belong to that thread too. It would wait for Attach if it asked for overrides().
  std::shared_ptr<const v1::Overrides> loaded_;
  std::optional<std::string> fingerprint_;  // Of `loaded_`.
  // The deletions that the log is known to reflect.
  std::shared_ptr<const v1::Overrides> erased_ = std::make_shared<const v1::Overrides>();

  std::mutex queue_mutex_;
  std::condition_variable turn_;
  std::vector<Waiter*> queue_;
  bool writing_ = false;
};

}  // namespace potluck
