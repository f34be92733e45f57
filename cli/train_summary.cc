#include "cli/train_summary.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/model/names.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

std::string ValidationTable(const store::TrainingReport& report) {
  if (report.validation().empty()) return "";
  std::string table =
      absl::StrFormat("\n%-12s%-15s%-16s%s  (on %s)\n", "Scorer", "Aggregation", "Hits@10",
                      "NDCG@10", Counted(report.validation_events(), "held-out event"));
  for (const store::ValidationFigure& figure : report.validation()) {
    const v1::Scorer scorer = figure.scorer();
    const bool is_baseline = scorer == v1::SCORER_VISITS || scorer == v1::SCORER_POPULARITY;
    absl::StrAppendFormat(&table, "%-12s%-15s%.3f ± %.3f   %.3f%s%s\n", ShortName(scorer),
                          ShortName(figure.aggregation()), figure.hits_at_10(),
                          figure.hits_at_10_margin(), figure.ndcg_at_10(),
                          scorer == v1::SCORER_BLEND ? "    default" : "",
                          is_baseline ? "    baseline" : "");
  }
  return table;
}

}  // namespace

cli::TrainResult ResultOf(const TrainingOutcome& outcome) {
  const Model& model = outcome.model;
  cli::TrainResult result;
  result.mutable_objections()->Add(outcome.objections.begin(), outcome.objections.end());
  result.set_aggregation(model.defaults.aggregation);
  result.set_seen_policy(model.defaults.seen_policy);
  for (std::size_t signal = 0; signal < kSignalCount; ++signal) {
    (*result.mutable_blend())[std::string(NameOf(static_cast<Signal>(signal)))] =
        model.blend[signal];
  }
  *result.mutable_report() = model.report;
  return result;
}

std::string SummaryOf(const cli::TrainResult& result) {
  const store::DataCounts& counts = result.report().counts();
  std::string summary = absl::StrFormat(
      "Trained on %s, %s, %s, %s and %s.\n", Counted(counts.users(), "user"),
      Counted(counts.items(), "item"), Counted(counts.interactions(), "interaction"),
      Counted(counts.outings(), "outing"), Counted(counts.friendships(), "friendship"));
  for (const std::string& note : result.report().notes()) absl::StrAppend(&summary, note, "\n");
  absl::StrAppend(&summary, ValidationTable(result.report()), "\n");
  for (const std::string& objection : result.objections()) {
    if (result.activated()) absl::StrAppend(&summary, "Forced, although ", objection, ".\n");
  }
  absl::StrAppendFormat(&summary,
                        "Version %d is %s. Its defaults: aggregation %s, seen policy %s.\n",
                        result.version(), result.activated() ? "active" : "stored, but not active",
                        ShortName(result.aggregation()), ShortName(result.seen_policy()));
  return summary;
}

}  // namespace potluck
