// How a subcommand reaches a server.

#pragma once

#include <chrono>
#include <string>

#include "cli/command.h"
#include "client/client.h"

namespace potluck {

struct ServerFlags {
  std::string address = kDefaultServerAddress;
  double timeout_seconds = std::chrono::duration<double>(ClientOptions().timeout).count();
  std::string token;
  bool use_tls = false;
  ClientTls tls;
};

// Declares --token-file and the flags for TLS.
void AddCredentialFlags(Command& command, ServerFlags& flags);

// Declares those, --server and --timeout.
void AddServerFlags(Command& command, ServerFlags& flags);

ClientOptions ClientOptionsFrom(const ServerFlags& flags);

inline Client ClientFor(const ServerFlags& flags) {
  return Client(flags.address, ClientOptionsFrom(flags));
}

}  // namespace potluck
