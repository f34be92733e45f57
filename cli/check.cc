#include <google/protobuf/util/time_util.h>

#include <iostream>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "cli/check_report.h"
#include "cli/print_json.h"
#include "cli/subcommands.h"
#include "cli/table_flags.h"
#include "core/data/status.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

using cli::CheckReport;

struct CheckArguments {
  TableOptions tables;
  bool json = false;
};

void PrintLine(const std::string& label, const std::string& text) {
  if (!text.empty()) std::cout << absl::StrFormat("%-20s%s\n", label, text);
}

void PrintTable(const CheckReport::Table& table) {
  const std::string more =
      table.files_size() > 1 ? " and " + Counted(table.files_size() - 1, "more part") : "";
  PrintLine(table.name(),
            absl::StrCat(table.files(0), more, ": ", Counted(table.rows(), "row"),
                         table.separator().empty() ? "" : ", separated by ", table.separator()));
  const auto describe = [](std::string* text, const CheckReport::Column& column) {
    absl::StrAppend(text, column.role());
    if (column.name() != column.role()) absl::StrAppend(text, " = ", column.name());
  };
  PrintLine("  columns", absl::StrJoin(table.columns(), ", ", describe));
  PrintLine("  ignored", absl::StrJoin(table.ignored_columns(), ", "));
}

void PrintReport(const CheckReport& report) {
  using google::protobuf::util::TimeUtil;
  for (const CheckReport::Table& table : report.tables()) PrintTable(table);
  std::cout << '\n';
  const CheckReport::Counts& counts = report.counts();
  PrintLine(
      "counts",
      absl::StrCat(Counted(counts.users(), "user"), ", ", Counted(counts.items(), "item"), ", ",
                   Counted(counts.interactions(), "interaction"), ", ",
                   Counted(counts.outings(), "outing"), " by ", Counted(counts.groups(), "group"),
                   ", ", Counted(counts.friendships(), "friendship")));
  PrintLine("times", report.has_first_time()
                         ? absl::StrCat(TimeUtil::ToString(report.first_time()), " to ",
                                        TimeUtil::ToString(report.last_time()))
                         : "none");
  PrintLine("ratings",
            report.has_scale()
                ? absl::StrFormat("%d from %g to %g, mean %.2f; liked from %g", counts.ratings(),
                                  report.scale().lowest(), report.scale().highest(),
                                  report.mean_rating(), report.scale().liked_from())
                : "none");
  PrintLine("will train", absl::StrJoin(report.will_train(), ", "));
  PrintLine("left out", absl::StrJoin(report.left_out(), ", "));
  for (const std::string& note : report.notes()) PrintLine("note", note);
}

absl::Status RunCheck(const CheckArguments& arguments) {
  POTLUCK_ASSIGN_OR_RETURN(const Tables tables, ReadTables(arguments.tables));
  const CheckReport report = ReportOn(tables);
  if (!arguments.json) {
    PrintReport(report);
    return absl::OkStatus();
  }
  // Whoever picks a figure out of the JSON should still see these.
  for (const std::string& note : report.notes()) std::cerr << "note: " << note << '\n';
  return PrintJson(report);
}

}  // namespace

void AddCheck(Command program) {
  Command command = program.Subcommand("check", "Show what is understood of the tables",
                                       "potluck check ml-latest-small");
  CheckArguments& arguments = command.Runs(RunCheck);
  AddTableFlags(command, arguments.tables);
  command.Flag("--json", arguments.json, "Print the report as JSON");
}

}  // namespace potluck
