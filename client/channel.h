// The gRPC channel behind a Client, for callers who use the generated stubs.

#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>

#include <memory>
#include <string>

#include "client/client.h"

namespace potluck {

// What to do when an address stands for several servers.
enum class Balancing {
  kTakeTurns,  // Among those that are ready.
  kKeepToOne,  // The first that answers, ready or not.
};

// Has the retries and TLS of `options`.
std::shared_ptr<grpc::Channel> OpenChannel(const std::string& address, const ClientOptions& options,
                                           Balancing balancing = Balancing::kTakeTurns);

// Gives one call the timeout and token of `options`.
void PrepareCall(const ClientOptions& options, grpc::ClientContext& context);

}  // namespace potluck
