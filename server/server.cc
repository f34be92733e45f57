#include "server/server.h"

#include <google/protobuf/descriptor.pb.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/data/status.h"
#include "server/live_metrics.h"
#include "server/live_routes.h"
#include "server/recommend_routes.h"
#include "server/version_metrics.h"
#include "server/version_routes.h"

namespace potluck {
namespace {

// Stands in for a route that would write.
absl::StatusOr<std::string> RefuseAsReadOnly(std::string_view /*request*/, Deadline /*unused*/) {
  return absl::FailedPreconditionError("this server is read-only");
}

bool Writes(const Route& route) {
  return route.method->options().idempotency_level() !=
         google::protobuf::MethodOptions::NO_SIDE_EFFECTS;
}

AttachVersion AttachTo(LiveStore& live, const ServerOptions& options) {
  return [&live, prepare = options.prepare](ModelVersion version) -> VersionView {
    prepare(version);
    return [attached = live.Attach(std::move(version))] { return attached->Current(); };
  };
}

}  // namespace

Server::Server(std::unique_ptr<LiveStore> live, const ServerOptions& options)
    : live_(std::move(live)), models_(ModelStore(options.store), AttachTo(*live_, options)) {
  watcher_.Step();
  if (!models_.Active().ok()) {
    spdlog::warn("not ready: waiting for a version in {}", options.store.string());
  }
  if (!live_->log().ok()) return;
  purger_.emplace(*live_, [](const absl::Status& failure) {
    spdlog::error("deleted users' events are still on disk: {}", failure.ToString());
  });
}

Server::~Server() {
  watcher_.Stop();
  if (const auto log = live_->log(); log.ok()) (*log)->Interrupt();
}

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const ServerOptions& options) {
  if (std::error_code ignored; !std::filesystem::is_directory(options.store, ignored)) {
    return absl::NotFoundError(options.store.string() +
                               ": there is no such store; train into it, or create the folder for "
                               "the server to wait for a first version");
  }
  POTLUCK_ASSIGN_OR_RETURN(auto live, LiveStore::Open(options.store, options.events));
  std::unique_ptr<Server> server(new Server(std::move(live), options));
  Server& self = *server;
  POTLUCK_ASSIGN_OR_RETURN(
      self.grpc_, GrpcEndpoint::Start({.address = options.grpc, .threads = options.threads},
                                      self.Routes(options), self.metrics_));
  self.SetReady(false);
  self.watcher_.Start([&self] { self.SetReady(true); });
  const HttpPages pages{.metrics = [&self] { return self.Scrape(); },
                        .ready = [&self] { return self.ready_.load(); }};
  POTLUCK_ASSIGN_OR_RETURN(self.http_, HttpEndpoint::Start(options.http, pages));
  return server;
}

std::vector<Route> Server::Routes(const ServerOptions& options) {
  std::vector<Route> routes;
  for (const std::vector<Route>& part :
       {RecommendRoutes(models_, metrics_), VersionRoutes(models_, watcher_),
        LiveRoutes(*live_, ModelStore(options.store), [this] { return models_.Active(); })}) {
    routes.insert(routes.end(), part.begin(), part.end());
  }
  for (Route& route : routes) {
    if (options.events.empty() && Writes(route)) route.answer = RefuseAsReadOnly;
  }
  return routes;
}

std::string Server::Scrape() {
  std::vector<prometheus::MetricFamily> readings = VersionMetrics(models_);
  std::ranges::move(LiveMetrics(*live_), std::back_inserter(readings));
  return metrics_.Scrape(readings);
}

void Server::SetReady(bool ready) {
  grpc_->SetReady(ready);
  ready_ = ready;
}

}  // namespace potluck
