// The live data of one of several servers, which all follow one event log. See docs/replicas.md.

#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "storage/events/live_store.h"
#include "storage/replication/follower.h"
#include "storage/replication/mirror.h"
#include "storage/replication/progress.h"
#include "storage/replication/snapshot_exports.h"

namespace potluck {

// A change goes to the stream, and takes effect when it comes back from there.
class Replica final : public LiveStore {
 public:
  // Does not wait for NATS. Fails as CheckStreamOptions and EventLog::Open do, or with
  // FAILED_PRECONDITION if the folders hold live data that is not in the event log.
  static absl::StatusOr<std::unique_ptr<LiveStore>> Open(const std::filesystem::path& store,
                                                         const std::filesystem::path& events,
                                                         const ReplicaOptions& options);

  absl::StatusOr<Receipt> Apply(const store::Change& change) override;
  absl::Status Refresh() override;
  absl::StatusOr<ReadPass> BeginRead(std::uint64_t min_log_position) override;
  absl::StatusOr<v1::Overrides> ExportOverrides() override;
  absl::StatusOr<v1::ExportEventsResponse> ExportEvents(
      const v1::ExportEventsRequest& request) override;
  std::optional<v1::ReplicaState> replica_state() const override { return progress_.state(); }

 private:
  Replica(const std::filesystem::path& store, const std::shared_ptr<EventLog>& log,
          const std::filesystem::path& events)
      : LiveStore(log, events), mirror_(store), snapshots_(*log) {}

  // Of everything that the stream has by now.
  absl::StatusOr<ReadPass> BeginCurrentRead();

  Mirror mirror_;
  SnapshotExports snapshots_;
  Progress progress_;
  std::optional<Follower> follower_;
};

}  // namespace potluck
