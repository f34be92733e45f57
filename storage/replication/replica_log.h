// A replica's own copy of the live data: the effect of the stream up to one position.

#pragma once

#include <functional>
#include <memory>
#include <span>
#include <stop_token>
#include <vector>

#include "absl/status/statusor.h"
#include "storage/events/backup.h"
#include "storage/events/event_batch.h"
#include "storage/replication/change_stream.h"

namespace potluck {

// For one thread, and nothing else may write to the log.
class ReplicaLog {
 public:
  // Is told of the overrides at first, and whenever they have changed on disk.
  using OverridesListener = std::function<void(std::shared_ptr<const v1::Overrides>)>;

  // `log` must outlive the result. FAILED_PRECONDITION if it has a lone server's events.
  static absl::StatusOr<ReplicaLog> Open(EventLog& log, OverridesListener listener);

  const v1::LogPosition& position() const { return position_; }

  // Applies the changes that come next in the stream, in one write that also stores the position.
  // How the stream is divided among calls makes no difference.
  absl::StatusOr<std::vector<Receipt>> Apply(std::span<const LoggedChange> changes);

  // Replaces everything with a replica's backup. Until that is done the position is 0, and the
  // events must not be read.
  absl::Status Load(BackupReader& backup, const std::stop_token& stop);

  // Drops whatever a Load that did not finish has left.
  absl::Status Reset();

 private:
  ReplicaLog(EventLog& log, OverridesListener listener)
      : log_(log), listener_(std::move(listener)) {}
  void SetOverrides(v1::Overrides overrides);

  EventLog& log_;
  OverridesListener listener_;
  v1::LogPosition position_;
  std::shared_ptr<const v1::Overrides> overrides_;
};

}  // namespace potluck
