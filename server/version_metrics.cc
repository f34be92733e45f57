#include "server/version_metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/registry.h>

#include <ctime>
#include <string>

#include "core/model/names.h"

namespace potluck {
namespace {

void SetGauge(prometheus::Registry& registry, const char* name, const char* help, double value,
              const prometheus::Labels& labels = {}) {
  prometheus::BuildGauge().Name(name).Help(help).Register(registry).Add(labels).Set(value);
}

void AddVersion(const std::string& label, const ModelVersion& version,
                prometheus::Registry& registry) {
  prometheus::Labels labels;
  if (!label.empty()) labels["model"] = label;
  SetGauge(registry, "potluck_model_version", "The number of the version being served.",
           static_cast<double>(version.model.version), labels);
  SetGauge(registry, "potluck_model_age_seconds", "Time since that version was published.",
           static_cast<double>(std::time(nullptr) - version.creation_time), labels);
  for (const store::ValidationFigure& figure : version.model.report.validation()) {
    labels["scorer"] = ShortName(figure.scorer());
    labels["aggregation"] = ShortName(figure.aggregation());
    SetGauge(registry, "potluck_model_hits_ratio", "Its Hits@10 on the validation events.",
             figure.hits_at_10(), labels);
    SetGauge(registry, "potluck_model_ndcg_ratio", "Its NDCG@10 on the validation events.",
             figure.ndcg_at_10(), labels);
  }
}

}  // namespace

std::vector<prometheus::MetricFamily> VersionMetrics(const ServedModels& models) {
  prometheus::Registry registry;
  const std::map<std::string, VersionHandle> all = models.All();
  for (const auto& [label, version] : all) AddVersion(label, *version, registry);
  SetGauge(registry, "potluck_model_ready", "1 once there is an active version to serve.",
           all.contains("") ? 1 : 0);
  SetGauge(registry, "potluck_model_held", "1 while a rollback holds the active version.",
           models.held() ? 1 : 0);
  const Refusals refusals = models.loader().refusals();
  SetGauge(registry, "potluck_model_refused",
           "Versions and marks that the store asks for and the server cannot read.",
           static_cast<double>(refusals.versions.size() + refusals.marks.size()));
  prometheus::BuildCounter()
      .Name("potluck_model_load_failures_total")
      .Help("Attempts to load a version that failed.")
      .Register(registry)
      .Add({})
      .Increment(static_cast<double>(refusals.failed_loads));
  return registry.Collect();
}

}  // namespace potluck
