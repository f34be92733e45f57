// TLS for gRPC, from the same checked identity as HTTP's.

#pragma once

#include <grpcpp/security/server_credentials.h>

#include <memory>

#include "server/access.h"

namespace potluck {

// Each new connection gets the identity of that moment. `access` must outlive the server, and so
// must the result.
std::shared_ptr<grpc::ServerCredentials> CredentialsFor(const Access& access);

}  // namespace potluck
