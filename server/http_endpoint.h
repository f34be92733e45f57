// The HTTP side of a server: its connections. http_site.h says what they are told.

#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "server/address.h"
#include "server/http_site.h"

namespace potluck {

// Serves, on threads of its own. Destroying it lets the requests in progress finish.
class HttpEndpoint {
 public:
  // `dispatcher` must outlive the endpoint.
  static absl::StatusOr<std::unique_ptr<HttpEndpoint>> Start(const Address& address,
                                                             Dispatcher& dispatcher,
                                                             const HttpPages& pages);
  virtual ~HttpEndpoint() = default;

  // With the port that was bound.
  virtual const Address& address() const = 0;
};

}  // namespace potluck
