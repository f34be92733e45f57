#include "cli/train_metrics.h"

#include <prometheus/text_serializer.h>

#include <utility>

#include "server/readings.h"
#include "storage/models/durable_files.h"
#include "storage/tables/table_options.h"

namespace potluck {

absl::Status WriteTrainMetrics(const std::filesystem::path& file, const cli::TrainResult& result,
                               bool succeeded, double seconds) {
  Readings readings;
  readings.Gauge("potluck_training_end_timestamp_seconds", "When the last run ended.",
                 CurrentTime());
  readings.Gauge("potluck_training_duration_seconds", "How long it took.", seconds);
  readings.Gauge("potluck_training_success", "1 if it exited with status 0.", succeeded);
  readings.Gauge("potluck_training_activated", "1 if it activated its version.",
                 result.activated());
  if (result.version() > 0) {
    const store::TrainingReport& report = result.report();
    readings.Gauge("potluck_training_version", "The version that it stored.", result.version());
    const store::DataCounts& counts = report.counts();
    for (const auto& [kind, count] :
         {std::pair("users", counts.users()), std::pair("items", counts.items()),
          std::pair("interactions", counts.interactions()),
          std::pair("outings", counts.outings())}) {
      readings.Gauge("potluck_training_data", "The size of its data.", count, {{"kind", kind}});
    }
    if (!report.validation().empty()) {
      readings.Gauge("potluck_training_hits_ratio", "The default's Hits@10 in validation.",
                     report.validation(0).hits_at_10());
    }
  }
  return ReplaceFile(file, prometheus::TextSerializer().Serialize(readings.Collect()));
}

}  // namespace potluck
