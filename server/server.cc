#include "server/server.h"

#include <malloc.h>
#include <spdlog/spdlog.h>

#include <chrono>
#include <utility>

#include "core/data/repeater.h"
#include "core/data/status.h"
#include "server/live_routes.h"
#include "server/recommend_routes.h"
#include "server/version_routes.h"
#include "storage/events/local_store.h"
#include "storage/replication/replica.h"

namespace potluck {
namespace {

// Stands in for a route that would write.
absl::StatusOr<std::string> RefuseAsReadOnly(std::string_view /*request*/, Deadline /*unused*/) {
  return absl::FailedPreconditionError("this server is read-only");
}

// A purge rewrites the whole log, so it rests twenty times as long as it took.
Pause PurgeDeleted(LiveStore& live) {
  const auto start = std::chrono::steady_clock::now();
  const absl::Status status = live.PurgeDeleted();
  const bool failed = !status.ok() && !absl::IsUnavailable(status);
  if (failed) spdlog::error("deleted users' events are still on disk: {}", status.ToString());
  return std::chrono::seconds(failed ? 60 : 1) + 20 * (std::chrono::steady_clock::now() - start);
}

// Or the allocator would keep the pages of the largest calls and versions that it has seen.
Pause ReturnFreeMemory() {
  malloc_trim(0);
  return std::chrono::seconds(10);
}

AttachVersion AttachTo(LiveStore& live, const ServerOptions& options) {
  return [&live, prepare = options.prepare](ModelVersion version) -> VersionView {
    prepare(version);
    return [attached = live.Attach(std::move(version))] { return attached->Current(); };
  };
}

}  // namespace

Server::Server(const ServerOptions& options, std::unique_ptr<Access> access,
               std::unique_ptr<LiveStore> live)
    : options_(options),
      access_(std::move(access)),
      live_(std::move(live)),
      models_(ModelStore(options.store), AttachTo(*live_, options)),
      dispatcher_(Routes(), options.threads, *access_, metrics_) {
  watcher_.Step();
  if (!models_.Active().ok()) {
    spdlog::warn("not ready: waiting for a version in {}", options.store.string());
  }
  constexpr std::chrono::seconds kSecond(1);
  upkeep_.push_back(Repeat(kSecond, [this, kSecond] {
    access_->Refresh();
    return kSecond;
  }));
  upkeep_.push_back(Repeat(kSecond, ReturnFreeMemory));
  if (live_->log().ok())
    upkeep_.push_back(Repeat(kSecond, [this] { return PurgeDeleted(*live_); }));
}

Server::~Server() {
  watcher_.Stop();
  if (grpc_ != nullptr) SetReady(false);
  if (const auto log = live_->log(); log.ok()) (*log)->Interrupt();
}

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const ServerOptions& options) {
  POTLUCK_RETURN_IF_ERROR(CheckSafe(options.access, options.grpc));
  POTLUCK_RETURN_IF_ERROR(CheckSafe(options.access, options.http));
  POTLUCK_ASSIGN_OR_RETURN(auto access, Access::Open(options.access));
  POTLUCK_RETURN_IF_ERROR(CheckStoreExists(options.store));
  POTLUCK_ASSIGN_OR_RETURN(
      auto live, options.replica ? Replica::Open(options.store, options.events, *options.replica)
                                 : LocalStore::Open(options.store, options.events));
  std::unique_ptr<Server> server(new Server(options, std::move(access), std::move(live)));
  Server& self = *server;
  POTLUCK_ASSIGN_OR_RETURN(self.grpc_,
                           GrpcEndpoint::Start(options.grpc, self.dispatcher_,
                                               /*is_replica=*/options.replica.has_value()));
  self.watcher_.Start([&self](bool ready) { self.SetReady(ready); });
  const HttpPages pages{.metrics = [&self] { return self.Scrape(); },
                        .ready = [&self] { return self.ready_.load(); }};
  POTLUCK_ASSIGN_OR_RETURN(self.http_, HttpEndpoint::Start(options.http, self.dispatcher_, pages));
  return server;
}

std::vector<Route> Server::Routes() {
  std::vector<Route> routes = {RouteFor<v1::GetStatusRequest>(
      Right::kRead, [this](const auto& /*request*/, Deadline /*unused*/) { return Describe(); })};
  for (const std::vector<Route>& part :
       {RecommendRoutes(models_, *live_, metrics_), VersionRoutes(models_, watcher_),
        LiveRoutes(*live_, ModelStore(options_.store), [this] { return models_.Active(); })}) {
    routes.append_range(part);
  }
  for (Route& route : routes) {
    if (options_.events.empty() && Writes(route)) route.answer = RefuseAsReadOnly;
  }
  return routes;
}

void Server::SetReady(bool ready) {
  grpc_->SetReady(ready);
  ready_ = ready;
}

}  // namespace potluck
