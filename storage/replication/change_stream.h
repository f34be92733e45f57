// The replicas' event log: a JetStream stream with a Change in each message.

#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "potluck/store/changes.pb.h"
#include "storage/replication/stream_options.h"

namespace potluck {

// The messages that a stream holds. If it holds none, `first` is one more than `last`.
struct StreamExtent {
  std::uint64_t first = 1;
  std::uint64_t last = 0;
};

struct LoggedChange {
  v1::LogPosition position;
  std::string tag;          // As it was appended.
  store::Change change;     // Empty for a message that Potluck did not write.
  std::uint64_t newer = 0;  // How many more the stream had.
};

// One connection, which is not mended once it breaks. Whatever NATS does not answer in time is
// UNAVAILABLE. Any number of threads may call the const methods, while one reads.
class ChangeStream {
 public:
  static absl::StatusOr<std::unique_ptr<ChangeStream>> Connect(const StreamOptions& options);
  virtual ~ChangeStream() = default;

  // NOT_FOUND if there is no such stream, and FAILED_PRECONDITION if it is not fit to be the log.
  virtual absl::StatusOr<StreamExtent> Extent() const = 0;

  // Creates the stream unless it exists, with three copies if NATS is a cluster.
  virtual absl::Status Ensure() const = 0;

  // Returns the message's sequence number once the stream has it. After a failure it may have it.
  virtual absl::StatusOr<std::uint64_t> Append(const store::Change& change,
                                               const std::string& tag) const = 0;
  // The largest change that Append takes.
  virtual std::size_t most_bytes() const = 0;

  // Empty if the stream does not hold that message.
  virtual absl::StatusOr<std::optional<v1::LogPosition>> Find(std::uint64_t sequence) const = 0;

  // FAILED_PRECONDITION unless `position`, which `owner` has, can be one of this stream's.
  virtual absl::Status CheckContinues(const v1::LogPosition& position,
                                      const std::string& owner) const = 0;

  // Requires a `sequence` above 1.
  virtual absl::Status DropBefore(std::uint64_t sequence) const = 0;

  virtual absl::Status StartReading(std::uint64_t sequence) = 0;
  // Only the leader's copy is read. In NATS 2.9, a leader that was paused and replaced can keep
  // writes that the others never took, at positions where they have other messages.
  virtual absl::StatusOr<bool> ReadsFromLeader() const = 0;
  // Empty if none comes in time. Messages may be missed, which shows in the positions.
  virtual absl::StatusOr<std::optional<LoggedChange>> Read(std::chrono::milliseconds wait) = 0;
};

}  // namespace potluck
