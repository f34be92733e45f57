#include "server/version_metrics.h"

#include <ctime>
#include <string>

#include "core/model/names.h"
#include "server/readings.h"

namespace potluck {
namespace {

void AddVersion(const std::string& label, const ModelVersion& version, Readings& readings) {
  prometheus::Labels labels;
  if (!label.empty()) labels["model"] = label;
  readings.Gauge("potluck_model_version", "The number of the version being served.",
                 version.model.version, labels);
  readings.Gauge("potluck_model_age_seconds", "Time since that version was published.",
                 std::time(nullptr) - version.creation_time, labels);
  for (const store::ValidationFigure& figure : version.model.report.validation()) {
    labels["scorer"] = ShortName(figure.scorer());
    labels["aggregation"] = ShortName(figure.aggregation());
    readings.Gauge("potluck_model_hits_ratio", "Its Hits@10 on the validation events.",
                   figure.hits_at_10(), labels);
    readings.Gauge("potluck_model_ndcg_ratio", "Its NDCG@10 on the validation events.",
                   figure.ndcg_at_10(), labels);
  }
}

}  // namespace

std::vector<prometheus::MetricFamily> VersionMetrics(const ServedModels& models) {
  Readings readings;
  const std::map<std::string, VersionHandle> all = models.All();
  for (const auto& [label, version] : all) AddVersion(label, *version, readings);
  readings.Gauge("potluck_model_ready", "1 once there is an active version to serve.",
                 all.contains("") ? 1 : 0);
  readings.Gauge("potluck_model_held", "1 while a rollback holds the active version.",
                 models.held() ? 1 : 0);
  const Refusals refusals = models.loader().refusals();
  readings.Gauge("potluck_model_refused",
                 "Versions and marks that the store asks for and the server cannot read.",
                 refusals.versions.size() + refusals.marks.size());
  readings.Counter("potluck_model_load_failures_total", "Attempts to load a version that failed.",
                   refusals.failed_loads);
  return readings.Collect();
}

}  // namespace potluck
