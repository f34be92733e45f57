// The calls that change and export the live data.

#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "server/route.h"
#include "storage/events/live_store.h"
#include "storage/models/model_store.h"

namespace potluck {

// The version being served, with the overrides applied.
using ActiveVersionSource = std::function<absl::StatusOr<std::shared_ptr<const ModelVersion>>()>;

// `live` must outlive the routes. `versions` are those that compaction has to respect.
std::vector<Route> LiveRoutes(LiveStore& live, const ModelStore& versions,
                              ActiveVersionSource active);

}  // namespace potluck
