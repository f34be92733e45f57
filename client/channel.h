// The gRPC channel behind a Client, for callers who use the generated stubs.

#pragma once

#include <grpcpp/channel.h>

#include <memory>
#include <string>

#include "client/client.h"

namespace potluck {

// Has the retries and load balancing of `options`. Timeouts are left to each call.
std::shared_ptr<grpc::Channel> OpenChannel(const std::string& address,
                                           const ClientOptions& options);

}  // namespace potluck
