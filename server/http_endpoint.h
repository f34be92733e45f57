// The HTTP side of a server: /metrics and /healthz.

#pragma once

#include <memory>
#include <thread>

#include "absl/status/statusor.h"
#include "server/address.h"
#include "server/metrics.h"

namespace httplib {
class Server;
}  // namespace httplib

namespace potluck {

// Serves, on threads of its own, until it is destroyed.
class HttpEndpoint {
 public:
  // `metrics` must outlive the endpoint.
  static absl::StatusOr<std::unique_ptr<HttpEndpoint>> Start(const Address& address,
                                                             Metrics& metrics);
  ~HttpEndpoint();

  // With the port that was bound.
  const Address& address() const { return address_; }

 private:
  HttpEndpoint(std::unique_ptr<httplib::Server> bound_server, Address address);

  std::unique_ptr<httplib::Server> server_;
  Address address_;
  std::thread listener_;
};

}  // namespace potluck
