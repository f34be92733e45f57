#include "core/train/report.h"

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "core/eval/metrics.h"
#include "core/model/names.h"

namespace potluck {

void ReportData(const TrainingSet& data, store::TrainingReport& report) {
  const Dataset& tables = data.tables;
  store::DataCounts& counts = *report.mutable_counts();
  counts.set_users(tables.users.size());
  counts.set_items(tables.catalogue.size());
  counts.set_interactions(tables.interactions.size());
  counts.set_outings(tables.outings.size());
  counts.set_friendships(tables.friendships.size());
  if (!data.scale) report.add_notes("No ratings, so timeSVD++ was left out.");
  if (tables.outings.empty()) report.add_notes("No group data, so attention was left out.");
  if (tables.friendships.empty()) report.add_notes("No friends, so CAGR has no convolution.");
  if (data.end_time == kNoTime) report.add_notes("No times, so members have no activity weights.");
}

void ReportValidation(const Validation& validation, const Tuning& tuning,
                      store::TrainingReport& report) {
  report.set_validation_events(EventsIn(validation.groups));
  for (const Showing& showing : tuning.showings) {
    store::ValidationFigure& figure = *report.add_validation();
    figure.set_scorer(showing.method.scorer);
    figure.set_aggregation(showing.method.aggregation);
    const Estimate hits = Measure(Hits, showing.results, kJudgedLength);
    figure.set_hits_at_10(hits.mean);
    figure.set_hits_at_10_margin(hits.margin);
    figure.set_ndcg_at_10(Measure(Ndcg, showing.results, kJudgedLength).mean);
  }
  report.add_notes(absl::StrCat(
      "Validated on ", validation.real_groups ? "outings" : "random groups, with events",
      validation.cut == kNoTime
          ? " held out at random."
          : absl::FormatTime(" from %Y-%m-%d on.", absl::FromUnixSeconds(validation.cut),
                             absl::UTCTimeZone())));
  if (tuning.replaced_by) {
    report.add_notes(absl::StrCat("The fitted blend lost to ", ShortName(*tuning.replaced_by),
                                  " alone, so the blend is that."));
  }
}

void ReportOptions(const TrainingSet& data, const PartOptions& options,
                   store::TrainingReport& report) {
  const auto set = [&](const char* name, auto value) {
    (*report.mutable_options())[name] = absl::StrCat(value);
  };
  set("seed", options.als.seed);
  set("cagr_dimensions", options.cagr.dimensions);
  set("cagr_heads", options.cagr.heads);
  set("cagr_negatives", options.cagr.negatives);
  set("cagr_loss", options.cagr.loss == CagrLoss::kSoftmax ? "softmax" : "sigmoid");
  set("cagr_steps", options.cagr.steps.value_or(0));
  set("als_factors", options.als.factors);
  set("als_confidence", options.als.confidence);
  set("als_penalty", options.als.penalty);
  if (!data.scale) return;
  set("liked_from", data.liked_from);
  set("time_svd_factors", options.time_svd.factors);
  set("time_svd_epochs", options.time_svd.epochs.value_or(0));
}

}  // namespace potluck
