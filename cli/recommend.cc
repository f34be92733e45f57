#include "core/engine/recommend.h"

#include <iostream>
#include <memory>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "cli/print_json.h"
#include "cli/recommend_flags.h"
#include "cli/recommend_groups.h"
#include "cli/recommend_table.h"
#include "cli/server_flags.h"
#include "cli/subcommands.h"
#include "cli/table_flags.h"
#include "cli/threads.h"
#include "core/data/status.h"
#include "core/engine/batch.h"
#include "storage/events/live_version.h"
#include "storage/models/model_store.h"

namespace potluck {
namespace {

using Reply = v1::RecommendForGroupResponse;

struct RecommendArguments {
  RecommendFlags request;
  ServerFlags server;
  std::string store;
  TableOptions tables;
  bool json = false;
};

absl::StatusOr<ModelVersion> OpenFor(const std::string& folder,
                                     const v1::RecommendForGroupRequest& request) {
  const ModelStore store(folder);
  POTLUCK_ASSIGN_OR_RETURN(const VersionChoice choice, ChoiceOf(request));
  return UnderOverrides(
      folder, choice.pinned ? store.Open(*choice.pinned) : store.OpenActive(choice.label));
}

template <typename Response>
absl::StatusOr<Response> WithHint(absl::StatusOr<Response> reply) {
  if (!absl::IsUnavailable(reply.status())) return reply;
  return absl::UnavailableError(absl::StrCat(
      reply.status().message(), "\nStart `potluck serve`, or pass --store DIR to do without."));
}

absl::StatusOr<Reply> Ask(const RecommendArguments& arguments,
                          const v1::RecommendForGroupRequest& request) {
  if (arguments.store.empty())
    return WithHint(ClientFor(arguments.server).RecommendForGroup(request));
  POTLUCK_ASSIGN_OR_RETURN(const ModelVersion version, OpenFor(arguments.store, request));
  return Recommend(version.model, *version.members, request);
}

absl::Status PrintListOfEachGroup(const RecommendArguments& arguments) {
  RecommendFlags flags = arguments.request;
  flags.members = {"anyone"};  // So that the other flags can be checked on their own.
  BulkJob job{.json = arguments.json};
  POTLUCK_ASSIGN_OR_RETURN(job.settings, ToRequest(flags));
  POTLUCK_ASSIGN_OR_RETURN(const auto groups, ReadGroupsAloud(arguments.tables));
  job.groups = groups;
  if (arguments.store.empty()) {
    job.answer = [client = ClientFor(arguments.server)](const auto& batch) {
      return WithHint(client.BatchRecommendForGroups(batch));
    };
  } else {
    POTLUCK_ASSIGN_OR_RETURN(ModelVersion opened, OpenFor(arguments.store, job.settings));
    const auto version = std::make_shared<const ModelVersion>(std::move(opened));
    job.answer = [found = FoundModel{{version, &version->model}, version->members.get()}](
                     const auto& batch) {
      return RecommendBatch([&found](const VersionChoice& /*the same*/) { return found; }, batch);
    };
  }
  const auto threads = LimitThreads(AvailableCores());
  return PrintLists(job);
}

absl::Status PrintList(const RecommendArguments& arguments) {
  if (!arguments.tables.groups.empty()) return PrintListOfEachGroup(arguments);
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
  command
      .Option("--groups", arguments.tables.groups,
              "Print CSV for each group of this table: group, user")
      .Excludes("members")
      .Excludes("--weight")
      .Excludes("--page-token")
      .Named("FILE");
  AddReadingFlags(command, arguments.tables);
}

}  // namespace potluck
