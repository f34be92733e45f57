// A connection to NATS, and ownership and errors for its C library.

#pragma once

#include <nats/nats.h>

#include <chrono>
#include <memory>

#include "absl/status/statusor.h"
#include "storage/replication/stream_options.h"

namespace potluck {

// How long NATS may take over anything before it counts as down.
inline constexpr std::chrono::milliseconds kNatsTimeout(2'000);

template <typename Object, void (*kDestroy)(Object*)>
struct NatsDeleter {
  void operator()(Object* object) const { kDestroy(object); }
};

template <typename Object, void (*kDestroy)(Object*)>
using NatsPointer = std::unique_ptr<Object, NatsDeleter<Object, kDestroy>>;

using NatsConnection = NatsPointer<natsConnection, natsConnection_Destroy>;

// UNAVAILABLE unless `status` is OK, with this thread's last error as the cause of not `doing`.
absl::Status NatsStatus(natsStatus status, const char* doing);

// To one of the servers, for good: once lost, it fails every call.
absl::StatusOr<NatsConnection> ConnectToNats(const StreamOptions& options);

}  // namespace potluck
