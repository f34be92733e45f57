// How far a replica has come: its follower writes this, and requests wait on it.

#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <span>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/random/random.h"
#include "absl/status/statusor.h"
#include "storage/events/live_store.h"
#include "storage/replication/change_stream.h"

namespace potluck {

// Safe to call from many threads.
class Progress {
 public:
  // The stream to write to, or why the replica is not following it.
  absl::StatusOr<std::shared_ptr<const ChangeStream>> stream() const;
  v1::ReplicaState state() const;

  // UNAVAILABLE unless the data is whole, and reaches `position` within `wait`.
  absl::StatusOr<ReadPass> BeginRead(std::uint64_t position, std::chrono::milliseconds wait);

  // Appends `change` to the stream, and returns what became of it when this replica applied it.
  absl::StatusOr<Receipt> Submit(const ChangeStream& stream, const store::Change& change);

  // The rest is for the follower.
  void NoteLast(std::uint64_t last);
  void NoteApplied(std::uint64_t position, std::span<const LoggedChange> changes = {},
                   std::span<Receipt> receipts = {});
  // The replica has caught up, and so is whole.
  void NoteFollowing(std::shared_ptr<const ChangeStream> stream);
  // What it has applied can still be read.
  void NoteLost(const absl::Status& reason);
  // Returns once nobody reads any more.
  void NoteGap();

 private:
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  absl::StatusOr<std::shared_ptr<const ChangeStream>> stream_ =
      absl::UnavailableError("this replica is catching up with the event log");
  std::uint64_t applied_ = 0;
  std::uint64_t last_ = 0;
  bool whole_ = false;
  std::shared_mutex readers_;

  // A tag is unique to one write of one process, so its receipt can find its caller.
  std::uint64_t process_tag_ = absl::Uniform<std::uint64_t>(absl::BitGen());
  std::uint64_t writes_ = 0;
  absl::flat_hash_map<std::string, std::optional<Receipt>*> awaited_;
};

}  // namespace potluck
