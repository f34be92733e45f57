// Drops the live events that have reached the tables.

#pragma once

#include <span>

#include "absl/status/statusor.h"
#include "storage/events/live_store.h"

namespace potluck {

// Drops the events that each of `kept` has from its tables, and purges the log's files. An event
// that a version has only from the log stays, since the next training would lack it. With no
// versions nothing is dropped. Requests and writes go on meanwhile, and no reply changes.
absl::StatusOr<v1::CompactEventsResponse> Compact(LiveStore& live,
                                                  std::span<const ModelVersion> kept);

}  // namespace potluck
