// The calls that ask for lists.

#pragma once

#include <vector>

#include "server/metrics.h"
#include "server/route.h"
#include "server/served_models.h"

namespace potluck {

// Both must outlive the routes.
std::vector<Route> RecommendRoutes(const ServedModels& models, Metrics& metrics);

}  // namespace potluck
