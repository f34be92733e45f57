// The calls that ask for lists.

#pragma once

#include <vector>

#include "server/metrics.h"
#include "server/route.h"
#include "server/served_models.h"
#include "storage/events/live_store.h"

namespace potluck {

// Both must outlive the routes.
std::vector<Route> RecommendRoutes(const ServedModels& models, LiveStore& live, Metrics& metrics);

}  // namespace potluck
