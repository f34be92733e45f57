#include "cli/server_flags.h"

namespace potluck {

void AddServerFlags(Command& command, ServerFlags& flags) {
  command.Option("--server", flags.address, "The server to ask").Named("HOST:PORT");
  command.Option("--timeout", flags.timeout_seconds, "How long to wait for each answer")
      .InRange(0.001, 86'400)
      .Named("SECONDS");
}

ClientOptions ClientOptionsFrom(const ServerFlags& flags) {
  return {.timeout = std::chrono::ceil<std::chrono::milliseconds>(
              std::chrono::duration<double>(flags.timeout_seconds))};
}

}  // namespace potluck
