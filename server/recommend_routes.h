// The calls that ask for lists.

#pragma once

#include <vector>

#include "server/metrics.h"
#include "server/route.h"
#include "server/served_model.h"

namespace potluck {

// Both must outlive the routes.
std::vector<Route> RecommendRoutes(const ServedModel& model, Metrics& metrics);

}  // namespace potluck
