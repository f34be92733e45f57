#include "cli/live_tables.h"

#include <cstddef>
#include <iostream>
#include <utility>

#include "cli/live_access.h"
#include "storage/events/overrides.h"
#include "storage/events/training_events.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

// Returns the server's overrides, read last so that they include any deletion meanwhile.
absl::StatusOr<v1::Overrides> AddLiveEvents(const ServerFlags& server, Dataset& data) {
  POTLUCK_ASSIGN_OR_RETURN(const auto live, LiveAccess::Open({server}, LiveNeed::kEvents));
  TrainingEvents events(data);
  POTLUCK_RETURN_IF_ERROR(live.Export({}, [&](const v1::ExportEventsResponse& page) {
    for (const v1::LiveEvent& event : page.events()) events.Add(event);
    return absl::OkStatus();
  }));
  const TrainingEvents::Counts counts = std::move(events).Merge();
  std::cerr << "note: live events: " << counts.added << " added, " << counts.held
            << " already in the tables, " << counts.retracted << " retracted\n";
  return live.Overrides();
}

}  // namespace

absl::Status ApplyLiveData(const std::filesystem::path& store, const ServerFlags& server,
                           Dataset& data) {
  POTLUCK_ASSIGN_OR_RETURN(v1::Overrides overrides, OverridesFile(store).Read());
  const bool had_outings = !data.outings.empty();
  if (!server.address.empty()) {
    POTLUCK_ASSIGN_OR_RETURN(const v1::Overrides theirs, AddLiveEvents(server, data));
    MergeInto(overrides, theirs);
  }
  if (const std::size_t deleted = RemoveDeletedUsers(overrides, data); deleted > 0) {
    std::cerr << "note: left out " << Counted(deleted, "deleted user") << '\n';
  }
  if (!had_outings) DeriveOutingsBesideLiveOnes(data);
  return absl::OkStatus();
}

}  // namespace potluck
