#include "core/eval/evaluate.h"

#include <algorithm>
#include <fstream>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "cli/evaluate_protocol.h"
#include "cli/evaluation_page.h"
#include "cli/evaluation_tables.h"
#include "cli/print_json.h"
#include "cli/progress_printer.h"
#include "cli/subcommands.h"
#include "cli/table_flags.h"
#include "cli/threads.h"
#include "cli/train_flags.h"
#include "core/data/status.h"
#include "core/eval/rating_error.h"
#include "core/model/names.h"
#include "storage/events/live_version.h"
#include "storage/models/model_store.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

struct EvaluateArguments {
  TableOptions tables;
  TrainFlags training;
  ProtocolFlags protocol;
  std::string store;
  std::size_t n = 10;
  std::vector<std::string> scorers;
  std::vector<std::string> aggregations;
  std::string seen_policy;
  std::string report;
  bool json = false;
};

template <typename Enum>
std::vector<Enum> ValuesOf(const std::vector<std::string>& names) {
  std::vector<Enum> values;
  values.reserve(names.size());
  for (const std::string& name : names) values.push_back(*FromShortName<Enum>(name));
  return values;
}

absl::StatusOr<ModelVersion> ModelToTest(const EvaluateArguments& arguments, Protocol& protocol) {
  if (!arguments.store.empty()) {
    POTLUCK_ASSIGN_OR_RETURN(
        ModelVersion stored,
        UnderOverrides(arguments.store, ModelStore(arguments.store).OpenActive()));
    POTLUCK_RETURN_IF_ERROR(protocol.HoldOutFrom(stored.model));
    return stored;
  }
  POTLUCK_ASSIGN_OR_RETURN(const TrainOptions options, TrainOptionsFrom(arguments.training));
  POTLUCK_ASSIGN_OR_RETURN(Dataset data, protocol.HoldOut());
  POTLUCK_ASSIGN_OR_RETURN(TrainingOutcome trained,
                           Train(std::move(data), options, ProgressPrinter()));
  return ModelVersion{std::move(trained.model),
                      std::make_unique<MemberTable>(std::move(trained.members))};
}

absl::StatusOr<cli::Evaluation> Measure(const EvaluateArguments& arguments) {
  Protocol protocol(arguments.protocol, arguments.tables, arguments.training.seed);
  POTLUCK_ASSIGN_OR_RETURN(const ModelVersion tested, ModelToTest(arguments, protocol));
  const Model& model = tested.model;
  POTLUCK_ASSIGN_OR_RETURN(const std::vector<TestCase> cases,
                           protocol.Cases(model, *tested.members));
  const EvaluationOptions options{
      .n = arguments.n,
      .scorers = ValuesOf<v1::Scorer>(arguments.scorers),
      .aggregations = ValuesOf<v1::Aggregation>(arguments.aggregations),
      .seen_policy = FromShortName<v1::SeenPolicy>(arguments.seen_policy)
                         .value_or(v1::SEEN_POLICY_UNSPECIFIED)};
  POTLUCK_ASSIGN_OR_RETURN(cli::Evaluation evaluation,
                           Evaluate(model, *tested.members, cases, options, ProgressPrinter()));
  evaluation.mutable_protocol()->Add(protocol.sentences().begin(), protocol.sentences().end());

  const std::vector<TestEvent>& rows = protocol.held_out().interactions;
  if (model.timeline && std::ranges::any_of(rows, IsRated, &TestEvent::rating)) {
    POTLUCK_ASSIGN_OR_RETURN(*evaluation.mutable_ratings(),
                             MeasureRatings(model, *tested.members, rows));
  }
  return evaluation;
}

absl::Status WriteReport(const std::string& path, const cli::Evaluation& evaluation) {
  std::ofstream file(path);
  file << ToHtml(evaluation);
  file.close();
  return file ? absl::OkStatus() : absl::ErrnoToStatus(errno, "cannot write " + Printable(path));
}

absl::Status RunEvaluate(const EvaluateArguments& arguments) {
  const auto threads = LimitThreads(arguments.training.threads);
  POTLUCK_ASSIGN_OR_RETURN(const cli::Evaluation evaluation, Measure(arguments));
  // The figures come first, so that a report that cannot be written does not lose them.
  if (arguments.json) {
    POTLUCK_RETURN_IF_ERROR(PrintJson(evaluation));
  } else {
    std::cout << ToText(evaluation);
  }
  return arguments.report.empty() ? absl::OkStatus() : WriteReport(arguments.report, evaluation);
}

}  // namespace

void AddEvaluate(Command program) {
  Command command =
      program.Subcommand("evaluate", "Compare scorers and aggregations on held-out events",
                         "potluck evaluate ml-latest-small --report report.html");
  EvaluateArguments& arguments = command.Runs(RunEvaluate);
  command.Option("--store", arguments.store, "Test this store's active version, without training")
      .Named("DIR");
  AddProtocolFlags(command, arguments.protocol);
  command.Option("-n", arguments.n, "The length of the lists").InRange(1, kRankDepth).Named("N");
  command.Option("--scorer", arguments.scorers, "A scorer to try; may be repeated (default: all)")
      .OneOf(ShortNames<v1::Scorer>());
  command.Option("--aggregation", arguments.aggregations, "An aggregation to try; may be repeated")
      .OneOf(ShortNames<v1::Aggregation>());
  command.Option("--seen", arguments.seen_policy, "The seen policy (default: the model's)")
      .OneOf(ShortNames<v1::SeenPolicy>());
  command.Flag("--json", arguments.json, "Print the figures as JSON");
  command.Option("--report", arguments.report, "Also write a page with charts").Named("FILE.html");
  AddTableFlags(command, arguments.tables);
  AddTrainFlags(command, arguments.training);
}

}  // namespace potluck
