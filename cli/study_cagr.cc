#include <filesystem>
#include <iostream>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "cli/cagr_flags.h"
#include "cli/progress_printer.h"
#include "cli/study.h"
#include "cli/table_flags.h"
#include "cli/threads.h"
#include "core/data/status.h"
#include "core/eval/chart.h"
#include "core/study/cagr_study.h"

namespace potluck {
namespace {

struct StudyCagrArguments {
  TableOptions tables;
  CagrFlags cagr;
  std::string test;
  bool on_validation = false;
  std::vector<std::string> experiments;
  std::size_t seed = 1;
  std::size_t seeds = 1;
  std::string charts;
  std::size_t threads = 1;
};

absl::StatusOr<CagrStudyData> ReadAndSplit(const StudyCagrArguments& arguments) {
  POTLUCK_ASSIGN_OR_RETURN(Dataset tables, ReadTablesAloud(arguments.tables));
  std::optional<TestSet> test;
  if (!arguments.test.empty()) {
    POTLUCK_ASSIGN_OR_RETURN(test, ReadTestSet(arguments.tables, arguments.test));
  }
  return SplitOutings(std::move(tables), std::move(test), arguments.on_validation, arguments.seed);
}

std::string HeadlineName() { return absl::StrCat("Hits@", kHitsCutoffs[kHeadlineCutoff]); }

void PrintSetting(const CagrStudyData& data, const CagrOptions& base) {
  std::size_t outings = 0;
  for (const HeldOutGroup& group : data.test) outings += group.items.size();
  std::cout << absl::StrFormat(
      "Outings: %d to train on, %d held out. Margins are 95%% intervals over %d groups.\n"
      "Base: d = %d, h = %d, N = %d, M = %d, neighbours = %d.\n",
      data.train.tables.outings.size(), outings, data.test.size(), base.dimensions, base.heads,
      base.examples.value_or(0), base.negatives, base.neighbours);
}

void PrintMarkdown(const CagrTable& table) {
  std::cout << "\n### " << table.experiment << ". " << table.title << "\n\n| |";
  for (const std::size_t cutoff : kHitsCutoffs) std::cout << " Hits@" << cutoff << " |";
  std::cout << " MRR | " << HeadlineName() << " less the base's |\n|---|";
  for (std::size_t column = 0; column < kHitsCutoffs.size() + 2; ++column) std::cout << "--:|";
  for (const CagrTable::Row& row : table.rows) {
    std::cout << "\n| " << row.method << " |";
    for (const Estimate hits : row.hits) std::cout << absl::StrFormat(" %.3f |", hits.mean);
    std::cout << absl::StrFormat(
        " %.3f | %s |", row.mrr.mean,
        row.is_base ? "base" : absl::StrFormat("%+.3f ±%.3f", row.gain.mean, row.gain.margin));
  }
  std::cout << '\n';
}

std::string ChartOf(const CagrTable& table) {
  std::vector<Bar> bars;
  bars.reserve(table.rows.size());
  for (const CagrTable::Row& row : table.rows) {
    bars.push_back({row.method, row.hits[kHeadlineCutoff], row.is_base});
  }
  return BarChart(absl::StrCat(table.title, ": ", HeadlineName()), bars);
}

absl::Status RunStudyCagr(const StudyCagrArguments& arguments) {
  const auto limit = LimitThreads(arguments.threads);
  CagrStudyOptions options{.seeds = arguments.seeds};
  POTLUCK_ASSIGN_OR_RETURN(options.base, CagrOptionsFrom(arguments.cagr));
  options.base.seed = arguments.seed;
  if (options.base.schedule == CagrSchedule::kUsersOnly) {
    return WrongCall("--cagr-schedule users trains no attention; experiment 1 has it as BGEM");
  }
  if (!arguments.experiments.empty()) options.experiments.clear();
  for (const std::string& number : arguments.experiments) {
    options.experiments.push_back(std::stoul(number));
  }
  POTLUCK_ASSIGN_OR_RETURN(const CagrStudyData data, ReadAndSplit(arguments));
  POTLUCK_ASSIGN_OR_RETURN(const CagrStudy study, RunCagrStudy(data, options, ProgressPrinter()));

  PrintSetting(data, study.base);
  for (const CagrTable& table : study.tables) PrintMarkdown(table);
  if (arguments.charts.empty()) return absl::OkStatus();
  for (const CagrTable& table : study.tables) {
    POTLUCK_RETURN_IF_ERROR(
        SaveChart(arguments.charts, absl::StrCat("cagr-", table.experiment), ChartOf(table)));
  }
  return absl::OkStatus();
}

}  // namespace

void AddStudyCagr(Command study) {
  Command command = study.Subcommand("cagr", "Rerun the experiments of the CAGR paper",
                                     "potluck study cagr town --experiment 1 --charts charts");
  StudyCagrArguments& arguments = command.Runs(RunStudyCagr);
  AddTableFlags(command, arguments.tables);
  command
      .Option("--test", arguments.test,
              "A folder of held-out tables (default: hold out a fifth of DATA)")
      .Named("DIR");
  command.Flag("--validation", arguments.on_validation,
               "Measure on a tenth of the training outings instead, to choose settings");
  command
      .Option(
          "--experiment", arguments.experiments,
          "1 other methods, 2 convolution, 3 schedule, 4 settings; may be repeated (default: all)")
      .OneOf({"1", "2", "3", "4"});
  command.Option("--charts", arguments.charts, "A folder for an SVG chart of each table")
      .Named("DIR");
  command.Option("--seed", arguments.seed, "The same seed gives the same figures").Named("N");
  command.Option("--seeds", arguments.seeds, "Average over this many trainings")
      .InRange(1, 100)
      .Named("N");
  AddThreadsFlag(command, arguments.threads);
  AddCagrFlags(command, arguments.cagr);
}

}  // namespace potluck
