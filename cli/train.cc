#include <chrono>
#include <iostream>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "cli/live_tables.h"
#include "cli/print_json.h"
#include "cli/progress_printer.h"
#include "cli/subcommands.h"
#include "cli/table_flags.h"
#include "cli/threads.h"
#include "cli/train_flags.h"
#include "cli/train_metrics.h"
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
  std::string metrics_file;
  ServerFlags events_from{.address = "", .timeout_seconds = 60};
  std::string aggregation;
  std::string seen_policy;
  std::string label;
  std::size_t keep = PruneOptions().keep;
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
  POTLUCK_RETURN_IF_ERROR(ApplyLiveData(arguments.store, arguments.events_from, data));
  POTLUCK_ASSIGN_OR_RETURN(const std::optional<ModelVersion> predecessor, OpenPredecessor(store));
  std::optional<ActiveModel> active;
  if (predecessor) active.emplace(predecessor->model, *predecessor->members);
  return Train(std::move(data), options, ProgressPrinter(), active ? &*active : nullptr);
}

// Returns whether the version is now the active one.
absl::StatusOr<bool> PromoteAloud(const ModelStore& store, std::uint64_t version) {
  POTLUCK_ASSIGN_OR_RETURN(const Activation activation, store.Promote(version));
  if (activation == Activation::kHeld) {
    std::cerr << "note: a rollback holds the active version; `potluck models release` ends that\n";
  } else if (activation == Activation::kOvertaken) {
    std::cerr << "note: another run has activated a newer version\n";
  }
  return activation == Activation::kDone;
}

absl::Status LabelAloud(const ModelStore& store, const std::string& label,
                        const cli::TrainResult& result) {
  POTLUCK_RETURN_IF_ERROR(store.Label(label, result.version()));
  std::cerr << "note: requests for the model " << label << " get version " << result.version()
            << '\n';
  for (const std::string& objection : result.objections()) {
    std::cerr << "note: labelled although " << objection << '\n';
  }
  return absl::OkStatus();
}

absl::Status TrainAndPublish(const TrainArguments& arguments, cli::TrainResult& result) {
  const bool labelled = !arguments.label.empty();
  if (const absl::Status fault = CheckLabel(arguments.label); labelled && !fault.ok()) {
    return WrongCall(absl::StrCat("--", fault.message()));
  }
  const auto threads = LimitThreads(arguments.training.threads);
  const ModelStore store(arguments.store);
  POTLUCK_ASSIGN_OR_RETURN(const TrainingOutcome outcome, TrainFor(store, arguments));

  result = ResultOf(outcome);
  POTLUCK_ASSIGN_OR_RETURN(const std::uint64_t version,
                           store.Publish(outcome.model, outcome.members));
  result.set_version(version);
  const bool accepted = outcome.objections.empty() || arguments.force;
  if (labelled) {
    POTLUCK_RETURN_IF_ERROR(LabelAloud(store, arguments.label, result));
  } else if (accepted) {
    POTLUCK_ASSIGN_OR_RETURN(const bool activated, PromoteAloud(store, version));
    result.set_activated(activated);
  }
  if (const auto pruned = store.Prune({.keep = arguments.keep}); !pruned.ok()) {
    std::cerr << "note: old versions were not pruned: " << pruned.status().message() << '\n';
  }

  if (arguments.json) {
    POTLUCK_RETURN_IF_ERROR(PrintJson(result));
  } else {
    std::cout << SummaryOf(result);
  }
  if (accepted || labelled) return absl::OkStatus();
  return NotActivated(absl::StrCat("version ", version, " was stored but not activated: ",
                                   absl::StrJoin(outcome.objections, ", and "),
                                   "; --force activates such a version"));
}

absl::Status RunTrain(const TrainArguments& arguments) {
  const auto start = std::chrono::steady_clock::now();
  cli::TrainResult result;
  absl::Status status = TrainAndPublish(arguments, result);
  if (arguments.metrics_file.empty()) return status;
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  status.Update(WriteTrainMetrics(arguments.metrics_file, result, status.ok(), taken.count()));
  return status;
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
  command.Option("--events-from", arguments.events_from.address, "Add this server's live events")
      .Named("HOST:PORT");
  AddCredentialFlags(command, arguments.events_from);
  command
      .Option("--metrics-file", arguments.metrics_file, "Leave the run's Prometheus metrics here")
      .Named("FILE");
  command.Flag("--force", arguments.force, "Activate the version even if it seems worse");
  command.Option("--label", arguments.label, "Give the version this label instead of activating it")
      .Excludes("--force")
      .Named("NAME");
  command.Option("--keep", arguments.keep, "How many of the newest versions pruning spares")
      .InRange(1, 1e6)
      .Named("N");
  command.Flag("--json", arguments.json, "Print the result as JSON");
  AddTableFlags(command, arguments.tables);
  AddTrainFlags(command, arguments.training);
}

}  // namespace potluck
