// A running server: one model behind a gRPC and an HTTP address.

#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "server/address.h"
#include "server/grpc_endpoint.h"
#include "server/http_endpoint.h"
#include "server/metrics.h"
#include "server/recommender_service.h"
#include "server/served_model.h"

namespace potluck {

struct ServerOptions {
  Address grpc;
  Address http;
  int threads = 1;  // How many recommendations are computed at once.
};

// Destroying it lets the calls in progress finish, and frees both ports.
class Server {
 public:
  // Answers on both addresses by the time it returns. Fails if either cannot be bound.
  static absl::StatusOr<std::unique_ptr<Server>> Start(ModelVersion version,
                                                       const ServerOptions& options);

  const Address& grpc_address() const { return grpc_->address(); }
  const Address& http_address() const { return http_->address(); }
  ServedModel& model() { return model_; }

 private:
  explicit Server(ModelVersion version);

  ServedModel model_;
  Metrics metrics_{model_};
  RecommenderService recommender_{model_, metrics_};
  // HTTP starts last and stops first, so /healthz answers only while gRPC takes calls.
  std::unique_ptr<GrpcEndpoint> grpc_;
  std::unique_ptr<HttpEndpoint> http_;
};

}  // namespace potluck
