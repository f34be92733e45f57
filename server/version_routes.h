// The calls that list, activate, label and prune versions.

#pragma once

#include <vector>

#include "server/route.h"
#include "server/version_watcher.h"

namespace potluck {

// A change holds for the next request by the time that its call answers. Both arguments must
// outlive the routes.
std::vector<Route> VersionRoutes(const ServedModels& models, VersionWatcher& watcher);

}  // namespace potluck
