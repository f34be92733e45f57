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
};

// Declares --server and --timeout.
void AddServerFlags(Command& command, ServerFlags& flags);

ClientOptions ClientOptionsFrom(const ServerFlags& flags);

inline Client ClientFor(const ServerFlags& flags) {
  return Client(flags.address, ClientOptionsFrom(flags));
}

}  // namespace potluck
