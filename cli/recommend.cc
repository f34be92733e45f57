#include "core/engine/recommend.h"

#include <iostream>
#include <string>

#include "absl/strings/str_cat.h"
#include "cli/print_json.h"
#include "cli/recommend_flags.h"
#include "cli/recommend_table.h"
#include "cli/server_flags.h"
#include "cli/subcommands.h"
#include "core/data/status.h"
#include "storage/events/live_version.h"
#include "storage/models/model_store.h"

namespace potluck {
namespace {

using Reply = v1::RecommendForGroupResponse;

struct RecommendArguments {
  RecommendFlags request;
  ServerFlags server;
  std::string store;
  bool json = false;
};

absl::StatusOr<Reply> Ask(const RecommendArguments& arguments,
                          const v1::RecommendForGroupRequest& request) {
  if (!arguments.store.empty()) {
    POTLUCK_ASSIGN_OR_RETURN(
        const ModelVersion active,
        UnderOverrides(arguments.store, ModelStore(arguments.store).OpenActive()));
    return Recommend(active.model, *active.members, request);
  }
  absl::StatusOr<Reply> reply = ClientFor(arguments.server).RecommendForGroup(request);
  if (!absl::IsUnavailable(reply.status())) return reply;
  return absl::UnavailableError(absl::StrCat(
      reply.status().message(), "\nStart `potluck serve`, or pass --store DIR to do without."));
}

absl::Status PrintList(const RecommendArguments& arguments) {
  POTLUCK_ASSIGN_OR_RETURN(const auto request, ToRequest(arguments.request));
  const absl::StatusOr<Reply> reply = Ask(arguments, request);
  if (absl::IsInvalidArgument(reply.status())) {
    return WrongCall(std::string(reply.status().message()));
  }
  POTLUCK_RETURN_IF_ERROR(reply.status());
  if (arguments.json) return PrintJson(*reply);
  std::cout << ToTable(*reply);
  return absl::OkStatus();
}

}  // namespace

void AddRecommend(Command program) {
  Command command = program.Subcommand("recommend", "List the best items for a group",
                                       "potluck recommend ana ben cho -n 5 --explain");
  RecommendArguments& arguments = command.Runs(PrintList);
  AddServerFlags(command, arguments.server);
  command.Option("--store", arguments.store, "Answer from this store, without a server")
      .Excludes("--server")
      .Named("DIR");
  command.Flag("--json", arguments.json, "Print the reply as JSON");
  AddRecommendFlags(command, arguments.request);
}

}  // namespace potluck
