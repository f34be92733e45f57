#include "server/server.h"

#include <utility>

#include "core/data/status.h"

namespace potluck {

Server::Server(ModelVersion version) : model_(std::move(version)) {}

absl::StatusOr<std::unique_ptr<Server>> Server::Start(ModelVersion version,
                                                      const ServerOptions& options) {
  std::unique_ptr<Server> server(new Server(std::move(version)));
  POTLUCK_ASSIGN_OR_RETURN(
      server->grpc_, GrpcEndpoint::Start(options.grpc, options.threads, server->recommender_));
  POTLUCK_ASSIGN_OR_RETURN(server->http_, HttpEndpoint::Start(options.http, server->metrics_));
  return server;
}

}  // namespace potluck
