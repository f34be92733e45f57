// A running server: one store behind a gRPC and an HTTP address.

#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "server/address.h"
#include "server/grpc_endpoint.h"
#include "server/http_endpoint.h"
#include "server/metrics.h"
#include "server/served_model.h"
#include "storage/events/live_store.h"
#include "storage/events/purger.h"

namespace potluck {

struct ServerOptions {
  std::filesystem::path store;
  std::filesystem::path events;  // Empty makes the server read-only.
  Address grpc;
  Address http;
  int threads = 1;  // How many lists are computed at once.
};

// Destroying it lets the calls in progress finish, and frees both ports.
class Server {
 public:
  // Answers on both addresses by the time it returns. Fails if either cannot be bound, or as
  // LiveStore::Open does.
  static absl::StatusOr<std::unique_ptr<Server>> Start(ModelVersion version,
                                                       const ServerOptions& options);
  ~Server();

  const Address& grpc_address() const { return grpc_->address(); }
  const Address& http_address() const { return http_->address(); }
  void Replace(ModelVersion version) { model_.Replace(live_->Attach(std::move(version))); }

 private:
  Server(std::unique_ptr<LiveStore> live, ModelVersion version);
  std::vector<Route> Routes(const ServerOptions& options);

  // For gRPC's health checks and /readyz.
  void SetReady(bool ready);

  std::unique_ptr<LiveStore> live_;
  std::optional<Purger> purger_;
  ServedModel model_;
  Metrics metrics_{model_};
  std::atomic<bool> ready_ = false;
  // HTTP starts last and stops first, so /healthz answers only while gRPC takes calls.
  std::unique_ptr<GrpcEndpoint> grpc_;
  std::unique_ptr<HttpEndpoint> http_;
};

}  // namespace potluck
