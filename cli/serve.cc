#include <spdlog/spdlog.h>
#include <tbb/info.h>

#include <csignal>
#include <iostream>
#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "cli/event_log.h"
#include "cli/subcommands.h"
#include "client/client.h"
#include "core/data/status.h"
#include "server/log.h"
#include "server/server.h"

namespace potluck {
namespace {

struct ServeArguments {
  std::string store;
  std::string events;
  bool read_only = false;
  StreamOptions event_log;
  std::string catch_up_from;
  std::string listen = kDefaultServerAddress;
  std::string http = "127.0.0.1:9464";
  int threads = tbb::info::default_concurrency();
  std::string certificate;
  std::string key;
  std::string client_ca;
  std::string tokens;
  bool insecure = false;
  std::string log_level = "info";
};

absl::StatusOr<Address> AddressFlag(const char* flag, const std::string& text,
                                    const AccessOptions& access) {
  absl::StatusOr<Address> address = ParseAddress(text);
  if (!address.ok()) return WrongCall(absl::StrCat(flag, ": ", address.status().message()));
  const absl::Status fault = CheckSafe(access, *address);
  return fault.ok() ? address : WrongCall(std::string(fault.message()));
}

// Threads inherit the mask, so this must come before any is started.
sigset_t BlockStopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

absl::StatusOr<std::optional<ReplicaOptions>> ReplicaFrom(const ServeArguments& arguments) {
  const StreamOptions& stream = arguments.event_log;
  if (stream.servers.empty()) {
    if (stream == StreamOptions() && arguments.catch_up_from.empty()) return std::nullopt;
    return WrongCall("--catch-up-from and the --event-log-... settings need --event-log");
  }
  if (arguments.read_only) return WrongCall("--read-only excludes --event-log");
  POTLUCK_RETURN_IF_ERROR(CheckEventLogFlags(stream));
  return ReplicaOptions{stream, arguments.catch_up_from};
}

absl::StatusOr<ServerOptions> OptionsFrom(const ServeArguments& arguments) {
  if (arguments.store.empty()) return WrongCall("--store is required");
  if (arguments.read_only && !arguments.events.empty()) {
    return WrongCall("--read-only excludes --events");
  }
  ServerOptions options{.store = arguments.store,
                        .events = arguments.events,
                        .threads = arguments.threads,
                        .access = {arguments.certificate, arguments.key, arguments.client_ca,
                                   arguments.tokens, arguments.insecure}};
  if (options.events.empty() && !arguments.read_only) {
    options.events = DefaultEventsFolder(options.store);
  }
  POTLUCK_ASSIGN_OR_RETURN(options.replica, ReplicaFrom(arguments));
  POTLUCK_ASSIGN_OR_RETURN(options.grpc, AddressFlag("--listen", arguments.listen, options.access));
  POTLUCK_ASSIGN_OR_RETURN(options.http, AddressFlag("--http", arguments.http, options.access));
  return options;
}

absl::Status Serve(const ServeArguments& arguments) {
  const sigset_t stop_signals = BlockStopSignals();
  POTLUCK_ASSIGN_OR_RETURN(const ServerOptions options, OptionsFrom(arguments));
  StartJsonLog(arguments.log_level);

  POTLUCK_ASSIGN_OR_RETURN(auto server, Server::Start(options));
  std::cout << "Serving gRPC on " << ToString(server->grpc_address()) << " and HTTP on "
            << ToString(server->http_address()) << '\n'
            << std::flush;

  int received = 0;
  sigwait(&stop_signals, &received);
  spdlog::info("stopping on {}", received == SIGINT ? "SIGINT" : "SIGTERM");
  server.reset();
  spdlog::info("stopped");
  return absl::OkStatus();
}

}  // namespace

void AddServe(Command program) {
  Command command = program.Subcommand("serve", "Answer groups over gRPC from the active model",
                                       "potluck serve --store store");
  ServeArguments& arguments = command.Runs(Serve);
  command.Option("--store", arguments.store, "The folder that `potluck train` wrote").Named("DIR");
  command.Option("--events", arguments.events, "Where live events are kept (default: STORE/events)")
      .Named("DIR");
  command.Flag("--read-only", arguments.read_only, "Write nothing, and do without live events");
  command.Option("--listen", arguments.listen, "The gRPC address; port 0 picks a free one")
      .Named("HOST:PORT");
  command
      .Option("--http", arguments.http,
              "The address of the JSON API, its page, /metrics and /readyz")
      .Named("HOST:PORT");
  command.Option("--threads", arguments.threads, "How many lists are computed at once")
      .InRange(1, 1024)
      .Named("N");
  const auto add_file = [&command](const char* flag, std::string& path, const char* help) {
    command.Option(flag, path, help).Named("FILE");
  };
  add_file("--tls-cert", arguments.certificate,
           "Serve TLS on both addresses with this certificate");
  add_file("--tls-key", arguments.key, "Its key");
  add_file("--client-ca", arguments.client_ca,
           "Admit only clients with a certificate that it signed");
  add_file("--tokens", arguments.tokens, "Lines of NAME RIGHTS TOKEN, one of which callers need");
  command.Flag("--insecure", arguments.insecure,
               "Listen beyond loopback without TLS and authentication");
  AddEventLogFlags(command, arguments.event_log);
  add_file("--catch-up-from", arguments.catch_up_from,
           "A replica's backup, for when the event log no longer reaches back");
  command.Option("--log-level", arguments.log_level, "How much to log")
      .OneOf({"debug", "info", "warning", "error"});
  command.TakesSettings("POTLUCK_SERVE_");
}

}  // namespace potluck
