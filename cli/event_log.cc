#include "cli/event_log.h"

#include <iostream>
#include <string>

#include "core/data/status.h"
#include "storage/events/live_store.h"
#include "storage/replication/stream_upkeep.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

struct MoveArguments {
  StreamOptions stream;
  std::string store;
  std::string events;
};

struct TrimArguments {
  StreamOptions stream;
  std::string backup;
};

absl::Status Move(const MoveArguments& arguments) {
  POTLUCK_RETURN_IF_ERROR(CheckEventLogFlags(arguments.stream));
  const std::filesystem::path events =
      arguments.events.empty() ? DefaultEventsFolder(arguments.store) : arguments.events.c_str();
  POTLUCK_ASSIGN_OR_RETURN(const MoveResult moved,
                           MoveIntoStream(arguments.store, events, arguments.stream));
  std::cout << "Moved " << Counted(moved.events, "event")
            << ", the edits and the deletions into the event log.\nDelete "
            << Printable(moved.left_over.string())
            << " once the replicas are ready: later deletions do not reach it.\n";
  return absl::OkStatus();
}

absl::Status Trim(const TrimArguments& arguments) {
  POTLUCK_RETURN_IF_ERROR(CheckEventLogFlags(arguments.stream));
  POTLUCK_ASSIGN_OR_RETURN(const auto dropped, TrimStream(arguments.backup, arguments.stream));
  std::cout << "Dropped " << Counted(dropped, "message")
            << ". New replicas need this backup, or a later one, as --catch-up-from.\n";
  return absl::OkStatus();
}

}  // namespace

OptionRules AddEventLogFlags(Command& command, StreamOptions& options) {
  const OptionRules servers =
      command
          .Option("--event-log", options.servers,
                  "The NATS servers of the replicas' event log, with commas between")
          .Named("URLS");
  command.Option("--event-log-stream", options.name, "The name of its stream").Named("NAME");
  const auto add_file = [&command](const char* flag, std::string& path, const char* help) {
    command.Option(flag, path, help).Named("FILE");
  };
  add_file("--event-log-credentials", options.credentials, "A NATS user's .creds file");
  add_file("--event-log-ca", options.authority, "Reach NATS over TLS, trusting this authority");
  add_file("--event-log-cert", options.certificate, "A certificate to show to NATS");
  add_file("--event-log-key", options.key, "Its key");
  return servers;
}

absl::Status CheckEventLogFlags(const StreamOptions& options) {
  const absl::Status fault = CheckStreamOptions(options);
  return fault.ok() ? fault : WrongCall(std::string(fault.message()));
}

void AddEventsMove(Command events) {
  Command command =
      events.Subcommand("move", "Put a stopped server's live data into the replicas' event log",
                        "potluck events move --store store --event-log nats://127.0.0.1:4222");
  MoveArguments& arguments = command.Runs(Move);
  command.Option("--store", arguments.store, "The server's store").Required().Named("DIR");
  command.Option("--events", arguments.events, "Its live events (default: STORE/events)")
      .Named("DIR");
  AddEventLogFlags(command, arguments.stream).Required();
}

void AddEventsTrim(Command events) {
  Command command =
      events.Subcommand("trim", "Drop from the replicas' event log what a backup holds",
                        "potluck events trim latest.backup --event-log nats://127.0.0.1:4222");
  TrimArguments& arguments = command.Runs(Trim);
  command.Option("file", arguments.backup, "A replica's backup").Required().Named("FILE");
  AddEventLogFlags(command, arguments.stream).Required();
}

}  // namespace potluck
