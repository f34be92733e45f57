// The gRPC side of a server: the Recommender service, health checks and reflection.

#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "server/address.h"
#include "server/recommender_service.h"

namespace potluck {

// Destroying it stops taking calls, and gives those already taken a few seconds to finish.
class GrpcEndpoint {
 public:
  // At most `workers` recommendations are computed at once. Health checks and reflection run on
  // other threads, and so never wait for them. `service` must outlive the endpoint.
  static absl::StatusOr<std::unique_ptr<GrpcEndpoint>> Start(const Address& address, int workers,
                                                             const RecommenderService& service);
  virtual ~GrpcEndpoint() = default;

  // With the port that was bound.
  virtual const Address& address() const = 0;
};

}  // namespace potluck
