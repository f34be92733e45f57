#include "cli/server_flags.h"

namespace potluck {

void AddCredentialFlags(Command& command, ServerFlags& flags) {
  command.Option("--token-file", flags.token, "Holds the token to send to the server")
      .ReadFromFile();
  command.Flag("--tls", flags.use_tls, "Reach the server over TLS");
  command.Option("--tls-ca", flags.tls.authority, "The same, trusting this authority")
      .ReadFromFile();
  OptionRules certificate =
      command.Option("--tls-cert", flags.tls.certificate, "A certificate to show to the server");
  command.Option("--tls-key", flags.tls.key, "Its key").ReadFromFile().Needs("--tls-cert");
  certificate.ReadFromFile().Needs("--tls-key");
}

void AddServerFlags(Command& command, ServerFlags& flags) {
  command.Option("--server", flags.address, "The server to ask").Named("HOST:PORT");
  command.Option("--timeout", flags.timeout_seconds, "How long to wait for each answer")
      .InRange(0.001, 86'400)
      .Named("SECONDS");
  AddCredentialFlags(command, flags);
}

ClientOptions ClientOptionsFrom(const ServerFlags& flags) {
  ClientOptions options{.timeout = std::chrono::ceil<std::chrono::milliseconds>(
                            std::chrono::duration<double>(flags.timeout_seconds)),
                        .token = flags.token};
  if (flags.use_tls || !flags.tls.authority.empty() || !flags.tls.key.empty())
    options.tls = flags.tls;
  return options;
}

}  // namespace potluck
