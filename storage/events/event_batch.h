// What changes do to the live events. Reads no clock.

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "storage/events/changes.h"
#include "storage/events/event_log.h"

namespace potluck {

// What became of one change.
struct Receipt {
  Verdicts recorded;
  Verdicts retracted;
  std::size_t erased = 0;          // Events that were dropped, or lost a deleted user.
  std::uint64_t log_position = 0;  // In the replicas' event log, if there is one.
};

// Gathers the effects of changes, each of which sees those before it, for one synced write.
// Nothing else may write to the log meanwhile. After a failure, the batch must be thrown away.
class EventBatch {
 public:
  // Both must outlive this. `overrides` may gain deletions between calls.
  EventBatch(EventLog& log, const v1::Overrides& overrides) : log_(log), overrides_(overrides) {}

  // Takes the events' part of `change`.
  absl::StatusOr<Receipt> Add(const store::Change& change);

  // Takes newly deleted users out of their events, and returns how many events those are.
  absl::StatusOr<std::size_t> Erase(std::span<const std::string_view> digests);

  absl::Status Commit(const ReplicaUpdate& replica = {}) &&;

 private:
  // The event with that id as the batch has left it, to read or change until the next call.
  absl::StatusOr<std::optional<v1::LiveEvent>*> Staged(const std::string& event_id);

  absl::StatusOr<v1::Verdict> Record(v1::Event event, Time arrival);
  absl::StatusOr<v1::Verdict> Retract(const std::string& event_id);
  void RemoveDeletedUsers(v1::Event& event) const;

  EventLog& log_;
  const v1::Overrides& overrides_;
  std::vector<EventUpdate> updates_;
  absl::flat_hash_map<std::string, std::size_t> positions_;  // In `updates_`, by event id.
};

}  // namespace potluck
