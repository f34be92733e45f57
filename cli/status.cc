#include <algorithm>
#include <cstddef>
#include <iostream>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "cli/print_json.h"
#include "cli/server_flags.h"
#include "cli/subcommands.h"
#include "core/data/status.h"
#include "potluck/v1/admin.pb.h"
#include "storage/tables/table_options.h"
#include "storage/tables/text.h"
#include "storage/tables/write_dataset.h"

namespace potluck {
namespace {

struct StatusArguments {
  ServerFlags server;
  bool json = false;
};

std::string Since(const google::protobuf::Timestamp& moment) {
  const auto seconds =
      static_cast<std::size_t>(std::max<Time>(CurrentTime() - moment.seconds(), 0));
  if (seconds < 120) return Counted(seconds, "second");
  if (seconds < 7'200) return Counted(seconds / 60, "minute");
  return seconds < 172'800 ? Counted(seconds / 3'600, "hour") : Counted(seconds / 86'400, "day");
}

void PrintLine(const char* heading, const std::string& text) {
  std::cout << absl::StrFormat("%-10s %s\n", heading, text);
}

void PrintState(const v1::GetStatusResponse& state) {
  PrintLine("Server",
            absl::StrCat(state.ready() ? "ready" : "not ready", ", up ", Since(state.start_time()),
                         ", release ", state.release(), ", ", Counted(state.threads(), "thread")));
  if (state.versions().empty()) PrintLine("Active", "waiting for a version");
  for (const v1::ServedVersion& version : state.versions()) {
    const bool active = version.label().empty();
    PrintLine(
        active ? "Active" : "Labelled",
        absl::StrCat(version.label(), active ? "" : ": ", "version ", version.number(), ", ",
                     Since(version.creation_time()), " old, ", Counted(version.items(), "item"),
                     active && state.held() ? ", held by a rollback" : ""));
  }
  PrintLine("Calls", absl::StrCat(state.answered_calls(), " answered, ", state.failed_calls(),
                                  " failed, of which ", state.shed_calls(), " shed"));
  PrintLine("Live data",
            absl::StrCat(state.read_only() ? "read-only"
                                           : "about " + Counted(state.stored_events(), "event"),
                         ", ", Counted(state.edited_items(), "edited item"), ", ",
                         Counted(state.deleted_users(), "deleted user")));
  if (state.has_replica()) {
    const v1::ReplicaState& replica = state.replica();
    PrintLine("Event log",
              absl::StrCat(replica.following() ? "following" : "not following", ", at message ",
                           replica.applied_position(), " of ", replica.last_position()));
  }
  PrintLine("Disk", absl::StrFormat("%.1f GB free", static_cast<double>(state.free_bytes()) / 1e9));
  PrintLine("Access",
            absl::StrCat(state.has_certificate_expiry_time()
                             ? "TLS until " + TimeCell(state.certificate_expiry_time().seconds())
                             : "no TLS",
                         state.needs_client_certificate() ? ", client certificates" : "",
                         state.needs_token() ? ", tokens" : ", no tokens"));
  for (const std::string& problem : state.problems()) PrintLine("Problem", Printable(problem));
}

absl::Status ShowStatus(const StatusArguments& arguments) {
  POTLUCK_ASSIGN_OR_RETURN(
      const auto state,
      ClientFor(arguments.server).Call<v1::GetStatusResponse>(v1::GetStatusRequest()));
  if (arguments.json) {
    POTLUCK_RETURN_IF_ERROR(PrintJson(state));
  } else {
    PrintState(state);
  }
  return state.ready() ? absl::OkStatus() : absl::UnavailableError("the server is not ready");
}

}  // namespace

void AddStatus(Command program) {
  Command command = program.Subcommand("status", "Show a running server's state; fail if not ready",
                                       "potluck status --server 127.0.0.1:50051");
  StatusArguments& arguments = command.Runs(ShowStatus);
  AddServerFlags(command, arguments.server);
  command.Flag("--json", arguments.json, "Print the state as JSON");
}

}  // namespace potluck
