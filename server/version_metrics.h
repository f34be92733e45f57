// What a server tells Prometheus about its versions.

#pragma once

#include <prometheus/metric_family.h>

#include <vector>

#include "server/served_models.h"

namespace potluck {

// Worked out afresh, so that the series of a label that was removed end with it.
std::vector<prometheus::MetricFamily> VersionMetrics(const ServedModels& models);

}  // namespace potluck
