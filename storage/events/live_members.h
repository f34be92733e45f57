// A version's members, with their live events folded in.

#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/data/live_match.h"
#include "core/model/member.h"
#include "core/model/model.h"
#include "storage/events/event_log.h"

namespace potluck {

// Items that `catalogue` lacks are numbered from its end.
std::vector<LiveVisit> LiveVisitsOf(const Catalogue& catalogue,
                                    std::span<const StoredVisit> stored);

// Each lookup reflects every write to `log` that ended before it began. `model` is that of
// `trained`, with any edits, and must outlive the result.
std::unique_ptr<const MemberSource> LiveMembers(const Model& model,
                                                std::shared_ptr<const MemberSource> trained,
                                                std::shared_ptr<const EventLog> log);

}  // namespace potluck
