#include <algorithm>
#include <array>
#include <filesystem>
#include <iostream>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "cli/models_table.h"
#include "cli/print_json.h"
#include "cli/server_flags.h"
#include "cli/subcommands.h"
#include "core/data/status.h"
#include "storage/models/version_admin.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

struct ModelsArguments {
  std::string action = "list";
  std::vector<std::string> operands;
  ServerFlags server;
  std::string store;
  std::optional<std::size_t> keep;
  std::optional<std::size_t> grace_seconds;
  bool json = false;
};

// Has the store or the server carry out `request`, and prints the reply or `describe(reply)`.
template <typename Request, typename Describe>
absl::Status Perform(const ModelsArguments& arguments, const Request& request, Describe describe) {
  const ModelStore store(arguments.store);
  using Reply = decltype(Administer(store, request))::value_type;
  const absl::StatusOr<Reply> reply = arguments.store.empty()
                                          ? ClientFor(arguments.server).Call<Reply>(request)
                                          : Administer(store, request);
  const std::string message(reply.status().message());
  if (absl::IsInvalidArgument(reply.status())) return WrongCall(message);
  if (absl::IsUnavailable(reply.status()) && arguments.store.empty()) {
    return absl::UnavailableError(message + "\nPass --store DIR to do without a server.");
  }
  POTLUCK_RETURN_IF_ERROR(reply.status());
  if (arguments.json) return PrintJson(*reply);
  std::cout << describe(*reply);
  return absl::OkStatus();
}

absl::StatusOr<std::uint64_t> VersionFrom(const std::string& text) {
  std::uint64_t version = 0;
  if (absl::SimpleAtoi(text, &version) && version > 0) return version;
  return WrongCall(Quoted(text) + " is not a version's number");
}

absl::Status List(const ModelsArguments& arguments) {
  return Perform(arguments, v1::ListVersionsRequest(), VersionTable);
}

absl::Status Activate(const ModelsArguments& arguments) {
  POTLUCK_ASSIGN_OR_RETURN(const std::uint64_t version, VersionFrom(arguments.operands[0]));
  v1::ActivateVersionRequest request;
  request.set_version(version);
  return Perform(arguments, request, [version](const auto& reply) {
    return absl::StrCat("Version ", version, " is active.\n", reply.held() ? kHoldNotice : "");
  });
}

absl::Status Release(const ModelsArguments& arguments) {
  return Perform(arguments, v1::ReleaseVersionRequest(),
                 [](const auto&) { return "The next training run may activate its version.\n"; });
}

absl::Status LabelOrUnlabel(const ModelsArguments& arguments) {
  const std::string& label = arguments.operands[0];
  if (const absl::Status fault = CheckLabel(label); !fault.ok()) {
    return WrongCall(std::string(fault.message()));
  }
  v1::LabelVersionRequest request;
  request.set_label(label);
  std::string outcome = absl::StrCat("No version has the label ", label, " now.\n");
  if (arguments.operands.size() > 1) {
    POTLUCK_ASSIGN_OR_RETURN(const std::uint64_t version, VersionFrom(arguments.operands[1]));
    request.set_version(version);
    outcome = absl::StrCat("Requests for the model ", label, " get version ", version, ".\n");
  }
  return Perform(arguments, request, [&outcome](const auto&) { return outcome; });
}

absl::Status Prune(const ModelsArguments& arguments) {
  v1::PruneVersionsRequest request;
  if (arguments.keep) request.set_keep(*arguments.keep);
  if (arguments.grace_seconds) request.set_grace_seconds(*arguments.grace_seconds);
  return Perform(arguments, request, [](const auto& reply) -> std::string {
    if (reply.pruned_versions().empty()) {
      return "Nothing to prune: each version is in use, a fallback, or within --keep or --grace.\n";
    }
    return absl::StrCat("Pruned ", absl::StrJoin(reply.pruned_versions(), ", "), ".\n");
  });
}

struct ModelsAction {
  std::string_view usage;  // Its name, and a word for each operand.
  absl::Status (*run)(const ModelsArguments&);

  std::string name() const { return std::string(usage.substr(0, usage.find(' '))); }
};

constexpr auto kActions = std::to_array<ModelsAction>({{"list", List},
                                                       {"activate VERSION", Activate},
                                                       {"release", Release},
                                                       {"label NAME VERSION", LabelOrUnlabel},
                                                       {"unlabel NAME", LabelOrUnlabel},
                                                       {"prune", Prune}});

absl::Status RunModels(const ModelsArguments& arguments) {
  const auto* action = std::ranges::find(kActions, arguments.action, &ModelsAction::name);
  if (std::ranges::count(action->usage, ' ') != std::ssize(arguments.operands)) {
    return WrongCall("usage: potluck models " + std::string(action->usage));
  }
  if ((arguments.keep || arguments.grace_seconds) && action->run != Prune) {
    return WrongCall("--keep and --grace belong to `potluck models prune`");
  }
  if (!arguments.store.empty()) POTLUCK_RETURN_IF_ERROR(CheckStoreExists(arguments.store));
  return action->run(arguments);
}

}  // namespace

void AddModels(Command program) {
  Command command = program.Subcommand("models", "List, activate, label and prune model versions",
                                       "potluck models activate 7 --store store");
  ModelsArguments& arguments = command.Runs(RunModels);
  std::vector<std::string> names;
  std::vector<std::string> usages;
  for (const ModelsAction& action : kActions) {
    names.push_back(action.name());
    usages.emplace_back(action.usage);
  }
  command.Option("action", arguments.action, absl::StrJoin(usages, " | ")).OneOf(names);
  command.Option("operands", arguments.operands,
                 "Activating an earlier version is a rollback, which holds until `release`");
  AddServerFlags(command, arguments.server);
  command.Option("--store", arguments.store, "Act on this store; its servers follow by themselves")
      .Excludes("--server")
      .Named("DIR");
  const PruneOptions usual;
  command
      .Option("--keep", arguments.keep,
              absl::StrCat("How many of the newest versions prune spares (", usual.keep, ")"))
      .InRange(0, 1e6)
      .Named("N");
  command
      .Option("--grace", arguments.grace_seconds,
              absl::StrCat("How long it spares those no longer served (", usual.grace.count(), ")"))
      .InRange(0, 1e9)
      .Named("SECONDS");
  command.Flag("--json", arguments.json, "Print the reply as JSON");
}

}  // namespace potluck
