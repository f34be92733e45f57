#include "server/server.h"

#include <google/protobuf/descriptor.pb.h>
#include <spdlog/spdlog.h>

#include <utility>

#include "core/data/status.h"
#include "server/live_metrics.h"
#include "server/live_routes.h"
#include "server/recommend_routes.h"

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

}  // namespace

Server::Server(std::unique_ptr<LiveStore> live, ModelVersion version)
    : live_(std::move(live)), model_(live_->Attach(std::move(version))) {
  if (!live_->log().ok()) return;
  purger_.emplace(*live_, [](const absl::Status& failure) {
    spdlog::error("deleted users' events are still on disk: {}", failure.ToString());
  });
}

Server::~Server() {
  if (const auto log = live_->log(); log.ok()) (*log)->Interrupt();
}

absl::StatusOr<std::unique_ptr<Server>> Server::Start(ModelVersion version,
                                                      const ServerOptions& options) {
  POTLUCK_ASSIGN_OR_RETURN(auto live, LiveStore::Open(options.store, options.events));
  std::unique_ptr<Server> server(new Server(std::move(live), std::move(version)));
  Server& self = *server;
  POTLUCK_ASSIGN_OR_RETURN(
      self.grpc_, GrpcEndpoint::Start({.address = options.grpc, .threads = options.threads},
                                      self.Routes(options), self.metrics_));
  self.SetReady(true);
  const HttpPages pages{
      .metrics = [&self] { return self.metrics_.Scrape(LiveMetrics(*self.live_)); },
      .ready = [&self] { return self.ready_.load(); }};
  POTLUCK_ASSIGN_OR_RETURN(self.http_, HttpEndpoint::Start(options.http, pages));
  return server;
}

std::vector<Route> Server::Routes(const ServerOptions& options) {
  std::vector<Route> routes;
  for (const std::vector<Route>& part :
       {RecommendRoutes(model_, metrics_),
        LiveRoutes(*live_, ModelStore(options.store), [this] { return model_.Current(); })}) {
    routes.insert(routes.end(), part.begin(), part.end());
  }
  for (Route& route : routes) {
    if (options.events.empty() && Writes(route)) route.answer = RefuseAsReadOnly;
  }
  return routes;
}

void Server::SetReady(bool ready) {
  grpc_->SetReady(ready);
  ready_ = ready;
}

}  // namespace potluck
