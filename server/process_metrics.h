// What a server tells Prometheus about itself: its process, disk, caches, queues and credentials.

#pragma once

#include <prometheus/metric_family.h>

#include <cstdint>
#include <filesystem>
#include <vector>

#include "server/dispatcher.h"

namespace potluck {

// `events` may be empty. `start_time` is in seconds since 1970.
std::vector<prometheus::MetricFamily> ProcessMetrics(const Dispatcher& dispatcher,
                                                     const std::filesystem::path& store,
                                                     const std::filesystem::path& events,
                                                     std::int64_t start_time);

}  // namespace potluck
