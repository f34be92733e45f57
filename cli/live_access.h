// How `events`, `items` and `users` reach the live data: through its server or, without one, by
// answering the same calls in this process.

#pragma once

#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "cli/command.h"
#include "cli/server_flags.h"
#include "core/data/status.h"
#include "potluck/v1/admin.pb.h"

namespace potluck {

struct LiveFlags {
  ServerFlags server;
  std::string store;
  std::string events;
};

// What a command needs when it is given a store.
enum class LiveNeed {
  kOverrides,     // Any running server takes the change up by itself.
  kEventsIfFree,  // The same, but without a server it has to see to the events too.
  kEvents,
};

// Declares the server's flags, --store and, if it may matter, --events.
void AddLiveFlags(Command& command, LiveFlags& flags, LiveNeed need);

class LiveAccess {
 public:
  static absl::StatusOr<LiveAccess> Open(const LiveFlags& flags, LiveNeed need);

  // A request that is refused as invalid is a WrongCall.
  template <typename Response>
  absl::StatusOr<Response> Call(const google::protobuf::Message& request) const {
    Response response;
    POTLUCK_RETURN_IF_ERROR(Exchange(request, response));
    return response;
  }

  // Calls `consume` with each page that `request` leads to, until it fails.
  using PageConsumer = std::function<absl::Status(const v1::ExportEventsResponse&)>;
  absl::Status Export(v1::ExportEventsRequest request, const PageConsumer& consume) const;

  absl::StatusOr<v1::Overrides> Overrides() const;

 private:
  using Exchanger =
      std::function<absl::Status(const google::protobuf::Message&, google::protobuf::Message&)>;

  explicit LiveAccess(Exchanger exchange) : exchange_(std::move(exchange)) {}
  absl::Status Exchange(const google::protobuf::Message& request,
                        google::protobuf::Message& reply) const;

  Exchanger exchange_;
};

}  // namespace potluck
