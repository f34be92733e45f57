#include <filesystem>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "cli/progress_printer.h"
#include "cli/study.h"
#include "cli/table_flags.h"
#include "cli/threads.h"
#include "core/data/status.h"
#include "core/eval/chart.h"
#include "core/study/dma_study.h"

namespace potluck {
namespace {

struct StudyDmaArguments {
  TableOptions tables;
  DmaStudyOptions study;
  std::string charts;
  std::size_t threads = 1;
};

void PrintMarkdown(const DmaTable& table) {
  std::cout << "\n### " << table.title << "\n\n| | " << absl::StrJoin(table.settings, " | ")
            << " |\n|---|";
  for (std::size_t column = 0; column < table.settings.size(); ++column) std::cout << "--:|";
  for (const DmaTable::Row& row : table.rows) {
    std::cout << "\n| " << row.method << " |";
    for (const Estimate value : row.values) std::cout << absl::StrFormat(" %.3f |", value.mean);
  }
  std::cout << "\n| DMA less timeSVD++ average |";
  for (const auto [mean, margin] : table.gains) {
    std::cout << absl::StrFormat(" %+.3f ±%.3f |", mean, margin);
  }
  std::cout << '\n';
}

absl::Status WriteChart(const DmaTable& table, const std::filesystem::path& folder) {
  std::vector<Line> lines;
  for (const DmaTable::Row& row : table.rows) {
    Line& line = lines.emplace_back(Line{row.method});
    for (const Estimate value : row.values) line.values.push_back(value.mean);
  }
  return SaveChart(folder, table.name, LineChart(table.title, table.axis, table.settings, lines));
}

absl::Status RunStudyDma(const StudyDmaArguments& arguments) {
  const auto limit = LimitThreads(arguments.threads);
  POTLUCK_ASSIGN_OR_RETURN(Dataset tables, ReadTablesAloud(arguments.tables));
  POTLUCK_ASSIGN_OR_RETURN(const DmaStudy study,
                           RunDmaStudy(std::move(tables), arguments.study, ProgressPrinter()));
  std::cout << "### Error of the predicted ratings\n\n| | RMSE |\n|---|--:|\n";
  for (const auto& [model, rmse] : study.rating_errors) {
    std::cout << absl::StrFormat("| %s | %.4f |\n", model, rmse);
  }
  for (const DmaTable& table : study.tables) PrintMarkdown(table);
  if (arguments.charts.empty()) return absl::OkStatus();
  for (const DmaTable& table : study.tables) {
    POTLUCK_RETURN_IF_ERROR(WriteChart(table, arguments.charts));
  }
  return absl::OkStatus();
}

}  // namespace

void AddStudyDma(Command study) {
  Command command = study.Subcommand("dma", "Rerun the experiments of the DMA paper",
                                     "potluck study dma ml-latest-small --charts charts");
  StudyDmaArguments& arguments = command.Runs(RunStudyDma);
  AddTableFlags(command, arguments.tables);
  command.Option("--charts", arguments.charts, "A folder for an SVG chart of each table")
      .Named("DIR");
  command.Option("--count", arguments.study.groups, "Groups of each kind and size")
      .InRange(1, 100'000);
  command.Option("--seed", arguments.study.seed, "The same seed gives the same figures").Named("N");
  AddThreadsFlag(command, arguments.threads);
}

}  // namespace potluck
