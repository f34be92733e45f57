#include "server/http_endpoint.h"

#include <httplib.h>
#include <sys/socket.h>

#include <utility>

namespace potluck {
namespace {

// The library's default is SO_REUSEPORT, with which two servers silently share a port.
void AllowQuickRestart(socket_t socket) {
  const int yes = 1;
  setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
}

// Answers before routing, which would read a body of any size into memory.
httplib::Server::HandlerResponse RefuseUnlessReading(const httplib::Request& request,
                                                     httplib::Response& response) {
  if (request.method == "GET" || request.method == "HEAD") {
    return httplib::Server::HandlerResponse::Unhandled;
  }
  response.status = 405;
  response.set_header("Allow", "GET, HEAD");
  return httplib::Server::HandlerResponse::Handled;
}

}  // namespace

absl::StatusOr<std::unique_ptr<HttpEndpoint>> HttpEndpoint::Start(const Address& address,
                                                                  const HttpPages& pages) {
  auto server = std::make_unique<httplib::Server>();
  server->set_socket_options(AllowQuickRestart);
  // An idle connection holds a thread, and delays the exit.
  server->set_keep_alive_max_count(1).set_keep_alive_timeout(2);
  server->set_pre_routing_handler(RefuseUnlessReading);
  server->Get("/metrics", [pages](const httplib::Request&, httplib::Response& response) {
    response.set_content(pages.metrics(), "text/plain; version=0.0.4; charset=utf-8");
  });
  server->Get("/healthz", [](const httplib::Request&, httplib::Response& response) {
    response.set_content("ok\n", "text/plain");
  });
  server->Get("/readyz", [pages](const httplib::Request&, httplib::Response& response) {
    const bool ready = pages.ready();
    response.status = ready ? 200 : 503;
    response.set_content(ready ? "ok\n" : "not ready\n", "text/plain");
  });

  Address bound = address;
  if (address.port == 0) bound.port = server->bind_to_any_port(address.host);
  if (address.port == 0 ? bound.port < 0 : !server->bind_to_port(address.host, address.port)) {
    return CannotListen("HTTP", address);
  }
  return std::unique_ptr<HttpEndpoint>(new HttpEndpoint(std::move(server), std::move(bound)));
}

HttpEndpoint::HttpEndpoint(std::unique_ptr<httplib::Server> bound_server, Address address)
    : server_(std::move(bound_server)),
      address_(std::move(address)),
      listener_([this] { server_->listen_after_bind(); }) {
  while (!server_->is_running()) std::this_thread::yield();  // An earlier stop() would be lost.
}

HttpEndpoint::~HttpEndpoint() {
  server_->stop();
  listener_.join();
}

}  // namespace potluck
