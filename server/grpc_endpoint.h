// The gRPC side of a server: the API's services, health checks and reflection.

#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "server/address.h"
#include "server/dispatcher.h"

namespace potluck {

// Destroying it stops taking calls, and gives those already taken a few seconds to finish.
class GrpcEndpoint {
 public:
  // Health checks and reflection never wait for a worker. `dispatcher` must outlive the endpoint.
  // A replica's clients are led to spread over the other replicas.
  static absl::StatusOr<std::unique_ptr<GrpcEndpoint>> Start(const Address& address,
                                                             Dispatcher& dispatcher,
                                                             bool is_replica);
  virtual ~GrpcEndpoint() = default;

  // With the port that was bound.
  virtual const Address& address() const = 0;

  // What health checks say of the server and of the Recommender service; at first, not serving.
  virtual void SetReady(bool ready) = 0;
};

}  // namespace potluck
