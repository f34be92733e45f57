// What a server tells Prometheus about its live data.

#pragma once

#include <prometheus/metric_family.h>

#include <vector>

#include "storage/events/live_store.h"

namespace potluck {

std::vector<prometheus::MetricFamily> LiveMetrics(const LiveStore& live);

}  // namespace potluck
