// A running server: one store behind a gRPC and an HTTP address.

#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <thread>

#include "absl/status/statusor.h"
#include "server/address.h"
#include "server/grpc_endpoint.h"
#include "server/http_endpoint.h"
#include "server/metrics.h"
#include "server/served_models.h"
#include "server/version_watcher.h"
#include "storage/events/live_store.h"
#include "storage/replication/follower.h"
#include "storage/tables/table_options.h"

namespace potluck {

struct ServerOptions {
  std::filesystem::path store;
  std::filesystem::path events;  // Empty makes the server read-only.
  std::optional<ReplicaOptions> replica;
  Address grpc;
  Address http;
  int threads = 1;  // How many lists are computed at once.
  AccessOptions access;
  // Sees each version after it is loaded and before it is served.
  std::function<void(ModelVersion&)> prepare = [](ModelVersion& /*version*/) {};
};

// Destroying it lets the calls in progress finish, and frees both ports.
class Server {
 public:
  // Answers on both addresses by the time it returns, and is ready unless the store has no version
  // to serve yet or it is a replica that has to catch up. Fails if the store is no folder, if
  // either address cannot be bound, or as CheckSafe, Access::Open, LocalStore::Open and
  // Replica::Open do.
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerOptions& options);
  ~Server();

  const Address& grpc_address() const { return grpc_->address(); }
  const Address& http_address() const { return http_->address(); }

 private:
  Server(const ServerOptions& options, std::unique_ptr<Access> access,
         std::unique_ptr<LiveStore> live);
  std::vector<Route> Routes();
  absl::StatusOr<v1::GetStatusResponse> Describe() const;
  std::string Scrape();

  // For gRPC's health checks and /readyz.
  void SetReady(bool ready);

  ServerOptions options_;
  Time start_time_ = CurrentTime();
  std::unique_ptr<Access> access_;
  std::unique_ptr<LiveStore> live_;
  ServedModels models_;
  VersionWatcher watcher_{models_, *live_};
  Metrics metrics_;
  std::atomic<bool> ready_ = false;
  Dispatcher dispatcher_;
  std::vector<std::jthread> upkeep_;
  // HTTP starts last and stops first, so /healthz answers only while gRPC takes calls.
  std::unique_ptr<GrpcEndpoint> grpc_;
  std::unique_ptr<HttpEndpoint> http_;
};

}  // namespace potluck
