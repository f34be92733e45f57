// The HTTP side of a server: /metrics, /healthz and /readyz.

#pragma once

#include <functional>
#include <memory>
#include <string>
#include <thread>

#include "absl/status/statusor.h"
#include "server/address.h"

namespace httplib {
class Server;
}  // namespace httplib

namespace potluck {

// Both are called from many threads.
struct HttpPages {
  std::function<std::string()> metrics;
  std::function<bool()> ready;
};

// Serves, on threads of its own, until it is destroyed.
class HttpEndpoint {
 public:
  static absl::StatusOr<std::unique_ptr<HttpEndpoint>> Start(const Address& address,
                                                             const HttpPages& pages);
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
