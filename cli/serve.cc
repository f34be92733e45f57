#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <tbb/info.h>

#include <csignal>
#include <iostream>
#include <string>

#include "absl/strings/str_cat.h"
#include "cli/subcommands.h"
#include "client/client.h"
#include "core/data/status.h"
#include "server/server.h"

namespace potluck {
namespace {

struct ServeArguments {
  std::string store;
  std::string events;
  bool read_only = false;
  std::string listen = kDefaultServerAddress;
  std::string http = "127.0.0.1:9464";
  int threads = tbb::info::default_concurrency();
};

absl::StatusOr<Address> AddressFlag(const char* flag, const std::string& text) {
  absl::StatusOr<Address> address = ParseAddress(text);
  if (!address.ok()) return WrongCall(absl::StrCat(flag, ": ", address.status().message()));
  return address;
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

absl::Status Serve(const ServeArguments& arguments) {
  ServerOptions options{
      .store = arguments.store, .events = arguments.events, .threads = arguments.threads};
  if (options.events.empty() && !arguments.read_only) {
    options.events = DefaultEventsFolder(options.store);
  }
  POTLUCK_ASSIGN_OR_RETURN(options.grpc, AddressFlag("--listen", arguments.listen));
  POTLUCK_ASSIGN_OR_RETURN(options.http, AddressFlag("--http", arguments.http));
  const sigset_t stop_signals = BlockStopSignals();
  spdlog::set_default_logger(spdlog::stderr_logger_mt("serve"));
  spdlog::set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l %v", spdlog::pattern_time_type::utc);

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
  command.Option("--store", arguments.store, "The folder that `potluck train` wrote")
      .Required()
      .Named("DIR");
  command.Option("--events", arguments.events, "Where live events are kept (default: STORE/events)")
      .Named("DIR");
  command.Flag("--read-only", arguments.read_only, "Write nothing, and do without live events")
      .Excludes("--events");
  command.Option("--listen", arguments.listen, "The gRPC address; port 0 picks a free one")
      .Named("HOST:PORT");
  command.Option("--http", arguments.http, "The address of /metrics, /healthz and /readyz")
      .Named("HOST:PORT");
  command.Option("--threads", arguments.threads, "How many lists are computed at once")
      .InRange(1, 1024)
      .Named("N");
}

}  // namespace potluck
