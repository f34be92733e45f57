#include "cli/evaluation_tables.h"

#include <algorithm>
#include <cstddef>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "core/model/names.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

std::string Cell(const cli::Figure& figure) {
  return absl::StrFormat("%.3f ±%.3f", figure.mean(), figure.margin());
}

using AccuracyOf = const cli::Accuracy& (cli::MethodResult::*)() const;

FigureTable AccuracyTable(const cli::Evaluation& evaluation, AccuracyOf accuracy_of,
                          const std::string& title) {
  const auto at_n = [&](const char* name) { return absl::StrCat(name, "@", evaluation.n()); };
  FigureTable table{
      title, {{"Method", at_n("Hits"), at_n("NDCG"), at_n("Recall"), at_n("Precision"), "MRR"}}};
  for (const cli::MethodResult& method : evaluation.methods()) {
    const cli::Accuracy& accuracy = (method.*accuracy_of)();
    table.rows.push_back({LabelOf(method), Cell(accuracy.hits()), Cell(accuracy.ndcg()),
                          Cell(accuracy.recall()), Cell(accuracy.precision()),
                          Cell(accuracy.mrr())});
  }
  return table;
}

FigureTable FairnessTable(const cli::Evaluation& evaluation) {
  FigureTable table{"Fairness and coverage",
                    {{"Method", "Members with no hit", "Min/max recall", "Coverage"}}};
  for (const cli::MethodResult& method : evaluation.methods()) {
    table.rows.push_back({LabelOf(method), Cell(method.members_without_hit()),
                          Cell(method.recall_balance()),
                          absl::StrFormat("%.3f", method.coverage())});
  }
  return table;
}

FigureTable RatingTable(const cli::RatingResult& ratings) {
  return {absl::StrCat("Predicting ", Counted(ratings.ratings(), "rating")),
          {{"Method", "RMSE"},
           {ShortName(v1::SCORER_TIME_SVD), Cell(ratings.rmse())},
           {"the mean rating", Cell(ratings.baseline_rmse())}}};
}

// Cells are ASCII, apart from the two bytes of a "±".
std::size_t WidthOf(const std::string& cell) { return cell.size() - (cell.contains("±") ? 1 : 0); }

std::string Aligned(const FigureTable& table) {
  std::vector<std::size_t> widths(table.rows.front().size());
  for (const std::vector<std::string>& row : table.rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], WidthOf(row[column]));
    }
  }
  std::string text;
  for (const std::vector<std::string>& row : table.rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      text.append(row[column]).append(widths[column] - WidthOf(row[column]) + 2, ' ');
    }
    absl::StripTrailingAsciiWhitespace(&text);
    text += '\n';
  }
  return text;
}

}  // namespace

std::string LabelOf(const cli::MethodResult& method) {
  if (method.scorer() == v1::SCORER_POPULARITY) return ShortName(method.scorer());
  return absl::StrCat(ShortName(method.scorer()), ", ", ShortName(method.aggregation()),
                      method.is_default() ? " (default)" : "");
}

std::vector<std::string> MethodOf(const cli::Evaluation& evaluation) {
  std::vector<std::string> sentences(evaluation.protocol().begin(), evaluation.protocol().end());
  sentences.push_back(absl::StrCat(Counted(evaluation.requests(), "request"), " with seen policy ",
                                   ShortName(evaluation.seen_policy()),
                                   "; ± gives the 95% confidence interval."));
  return sentences;
}

std::vector<FigureTable> TablesOf(const cli::Evaluation& evaluation) {
  std::vector<FigureTable> tables = {
      AccuracyTable(evaluation, &cli::MethodResult::all_items,
                    absl::StrCat("All items (", Counted(evaluation.events(), "event"), ")"))};
  if (evaluation.new_item_events() > 0) {
    tables.push_back(
        AccuracyTable(evaluation, &cli::MethodResult::new_items,
                      absl::StrCat("Items new to all members (",
                                   Counted(evaluation.new_item_events(), "event"), ")")));
  }
  tables.push_back(FairnessTable(evaluation));
  if (evaluation.has_ratings()) tables.push_back(RatingTable(evaluation.ratings()));
  return tables;
}

std::string ToText(const cli::Evaluation& evaluation) {
  std::string text = absl::StrJoin(MethodOf(evaluation), "\n") + "\n";
  for (const FigureTable& table : TablesOf(evaluation)) {
    absl::StrAppend(&text, "\n", table.title, "\n", Aligned(table));
  }
  return text;
}

}  // namespace potluck
