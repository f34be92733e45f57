#include <iostream>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "cli/print_json.h"
#include "cli/progress_printer.h"
#include "cli/subcommands.h"
#include "cli/table_flags.h"
#include "cli/threads.h"
#include "cli/train_flags.h"
#include "cli/train_summary.h"
#include "core/data/status.h"
#include "core/model/names.h"
#include "storage/models/model_store.h"

namespace potluck {
namespace {

constexpr const char* kAuto = "auto";

struct TrainArguments {
  TableOptions tables;
  TrainFlags training;
  std::string store;
  std::string aggregation;
  std::string seen_policy;
  bool force = false;
  bool json = false;
};

template <typename Enum>
std::vector<std::string> NamesOrAuto() {
  std::vector<std::string> names = ShortNames<Enum>();
  std::erase(names, ShortName(v1::AGGREGATION_WEIGHTED));  // Only a request has weights.
  names.emplace_back(kAuto);
  return names;
}

// Nothing if the flag was not given, and unspecified for "auto".
template <typename Enum>
std::optional<Enum> DefaultFrom(const std::string& flag) {
  if (flag.empty()) return std::nullopt;
  return FromShortName<Enum>(flag).value_or(Enum{});
}

// A damaged version must not stop the retraining that would replace it.
absl::StatusOr<std::optional<ModelVersion>> OpenPredecessor(const ModelStore& store) {
  if (const auto active = store.ActiveVersion(); active.ok() && !*active) return std::nullopt;
  absl::StatusOr<ModelVersion> version = store.OpenActive();
  if (version.ok()) return *std::move(version);
  if (!absl::IsDataLoss(version.status()) && !absl::IsNotFound(version.status())) {
    return version.status();
  }
  std::cerr << "note: not comparing with the active version: " << version.status().message()
            << '\n';
  return std::nullopt;
}

absl::StatusOr<TrainingOutcome> TrainFor(const ModelStore& store, const TrainArguments& arguments) {
  POTLUCK_ASSIGN_OR_RETURN(TrainOptions options, TrainOptionsFrom(arguments.training));
  options.aggregation = DefaultFrom<v1::Aggregation>(arguments.aggregation);
  options.seen_policy = DefaultFrom<v1::SeenPolicy>(arguments.seen_policy);
  POTLUCK_RETURN_IF_ERROR(store.CheckWritable());
  POTLUCK_ASSIGN_OR_RETURN(Dataset data, ReadTablesAloud(arguments.tables));
  POTLUCK_ASSIGN_OR_RETURN(const std::optional<ModelVersion> predecessor, OpenPredecessor(store));
  std::optional<ActiveModel> active;
  if (predecessor) active.emplace(predecessor->model, *predecessor->members);
  return Train(std::move(data), options, ProgressPrinter(), active ? &*active : nullptr);
}

absl::Status RunTrain(const TrainArguments& arguments) {
  const auto threads = LimitThreads(arguments.training.threads);
  const ModelStore store(arguments.store);
  POTLUCK_ASSIGN_OR_RETURN(const TrainingOutcome outcome, TrainFor(store, arguments));

  cli::TrainResult result = ResultOf(outcome);
  POTLUCK_ASSIGN_OR_RETURN(const std::uint64_t version,
                           store.Publish(outcome.model, outcome.members));
  result.set_version(version);
  result.set_activated(outcome.objections.empty() || arguments.force);
  if (result.activated()) POTLUCK_RETURN_IF_ERROR(store.Activate(version));

  if (arguments.json) {
    POTLUCK_RETURN_IF_ERROR(PrintJson(result));
  } else {
    std::cout << SummaryOf(result);
  }
  if (result.activated()) return absl::OkStatus();
  return NotActivated(absl::StrCat("version ", version, " was stored but not activated: ",
                                   absl::StrJoin(outcome.objections, ", and "),
                                   "; --force activates such a version"));
}

}  // namespace

void AddTrain(Command program) {
  Command command = program.Subcommand("train", "Train, validate and publish a model version",
                                       "potluck train ml-latest-small --store store");
  TrainArguments& arguments = command.Runs(RunTrain);
  command.Option("--store", arguments.store, "The folder of model versions; created if need be")
      .Required()
      .Named("DIR");
  command
      .Option("--aggregation", arguments.aggregation,
              "What requests get by default (default: the active version's, or auto)")
      .OneOf(NamesOrAuto<v1::Aggregation>());
  command
      .Option("--seen", arguments.seen_policy,
              "The default seen policy (default: the active version's, or auto)")
      .OneOf(NamesOrAuto<v1::SeenPolicy>());
  command.Flag("--force", arguments.force, "Activate the version even if it seems worse");
  command.Flag("--json", arguments.json, "Print the result as JSON");
  AddTableFlags(command, arguments.tables);
  AddTrainFlags(command, arguments.training);
}

}  // namespace potluck
