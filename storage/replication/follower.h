// The thread that applies the stream to a replica, through every outage.

#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <stop_token>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"
#include "storage/replication/progress.h"
#include "storage/replication/replica_log.h"

namespace potluck {

struct ReplicaOptions {
  StreamOptions stream;
  // A replica's backup, for when the stream no longer reaches back. It is read only then.
  std::filesystem::path backup;
};

// Works until it is destroyed.
class Follower {
 public:
  // `witness` is a position that some replica of this store has had. `progress` must outlive this.
  Follower(ReplicaOptions options, ReplicaLog log, v1::LogPosition witness, Progress& progress);

 private:
  struct UselessBackup {
    std::filesystem::file_time_type written;
    absl::Status fault;
  };

  // One connection's work. Returns what ended it.
  absl::Status Follow(const std::stop_token& stop);
  absl::Status Verify(const ChangeStream& stream) const;
  absl::Status Bridge(const ChangeStream& stream, const StreamExtent& extent,
                      const std::stop_token& stop);
  // Whether there was anything to apply.
  absl::StatusOr<bool> ApplyWaiting(ChangeStream& stream);

  std::uint64_t applied() const { return log_.position().sequence(); }

  ReplicaOptions options_;
  ReplicaLog log_;
  v1::LogPosition witness_;
  Progress& progress_;
  std::optional<UselessBackup> useless_backup_;
  std::jthread thread_;
};

}  // namespace potluck
