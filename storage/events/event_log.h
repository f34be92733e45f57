// The RocksDB of live events: each event by its id, and again by each of its users.

#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "potluck/store/changes.pb.h"
#include "storage/models/durable_files.h"

namespace rocksdb {
class ColumnFamilyHandle;
class DB;
class Snapshot;
class WriteBatch;
}  // namespace rocksdb

namespace potluck {

// One user's part in a stored event.
struct StoredVisit {
  std::string event_id;
  store::VisitRecord record;
};

// What an event was, and what it is to be. Either may be nothing.
struct EventUpdate {
  std::optional<v1::LiveEvent> before;
  std::optional<v1::LiveEvent> after;
};

// What a replica keeps beside its events, and changes in the same write.
struct ReplicaRecord {
  v1::LogPosition position;
  v1::Overrides overrides;
};

// A part that is null stays as it is.
struct ReplicaUpdate {
  const v1::LogPosition* position = nullptr;
  const v1::Overrides* overrides = nullptr;
};

// The log as it was at one moment, or null for the present. It must not outlive the log.
using Snapshot = std::shared_ptr<const rocksdb::Snapshot>;

// Any number of threads may read, while one writes. Users are named by DigestOf their id.
class EventLog {
 public:
  // Creates the log if `folder` is missing or empty. Fails with UNAVAILABLE if another
  // process has it open, FAILED_PRECONDITION if the folder holds something else, or DATA_LOSS.
  static absl::StatusOr<std::unique_ptr<EventLog>> Open(const std::filesystem::path& folder);
  ~EventLog();

  absl::StatusOr<std::optional<v1::LiveEvent>> Find(std::string_view event_id,
                                                    const Snapshot& snapshot = nullptr) const;

  // By event id. The cost depends on this user's events, and hardly on anyone else's.
  absl::StatusOr<std::vector<StoredVisit>> VisitsOf(std::string_view digest) const;

  // Changes with each write to the user's events, and now and then with someone else's. What is
  // read after it is at least as new.
  std::uint32_t RevisionOf(std::string_view digest) const { return RevisionFor(digest); }

  absl::StatusOr<v1::ExportEventsResponse> Export(const v1::ExportEventsRequest& request,
                                                  const Snapshot& snapshot = nullptr) const;

  // Empty unless this is a replica's log.
  absl::StatusOr<std::optional<ReplicaRecord>> ReadReplicaRecord(
      const Snapshot& snapshot = nullptr) const;

  // While one is held, Purge leaves what it sees on disk.
  Snapshot TakeSnapshot() const;
  bool HasSnapshots() const;

  // Calls `consume` with the visits of each user in turn, until it fails.
  using UserConsumer =
      std::function<absl::Status(std::string_view digest, std::span<const StoredVisit>)>;
  absl::Status ForEachUser(const UserConsumer& consume) const;

  // Makes all the updates or none, and returns once they are synced. A full disk is
  // RESOURCE_EXHAUSTED; reads go on, and so do writes once there is room.
  absl::Status Write(std::span<const EventUpdate> updates, const ReplicaUpdate& replica = {});

  // Leaves the log of a replica that has applied nothing.
  absl::Status Reset();

  // Rewrites the files, so that none holds anything that was erased. Writes may go on meanwhile.
  absl::Status Purge();

  // Makes Purge and ForEachUser fail from now on, so that they do not delay an exit.
  void Interrupt();

  struct Usage {
    std::uint64_t events = 0;  // An estimate.
    std::uint64_t syncs = 0;   // Since the log was opened.
    double sync_seconds = 0;
  };
  Usage usage() const;

 private:
  EventLog();
  std::atomic<std::uint32_t>& RevisionFor(std::string_view digest) const;
  absl::Status Commit(rocksdb::WriteBatch& batch, const ReplicaUpdate& replica);

  std::optional<FolderLock> lock_;
  std::unique_ptr<rocksdb::DB> database_;
  std::unique_ptr<rocksdb::ColumnFamilyHandle> events_;
  std::unique_ptr<rocksdb::ColumnFamilyHandle> visits_;
  std::unique_ptr<rocksdb::ColumnFamilyHandle> replica_;
  mutable std::vector<std::atomic<std::uint32_t>> revisions_;
  std::atomic<bool> interrupted_ = false;
  std::atomic<std::uint64_t> syncs_ = 0;
  std::atomic<double> sync_seconds_ = 0;
  bool last_write_failed_ = false;
};

}  // namespace potluck
