#include "server/live_metrics.h"

#include <utility>

#include "server/readings.h"

namespace potluck {

std::vector<prometheus::MetricFamily> LiveMetrics(const LiveStore& live) {
  Readings readings;
  const auto overrides = live.overrides();
  readings.Gauge("potluck_deleted_users", "Users who have been deleted.",
                 overrides->deleted_user_digests_size());
  readings.Gauge("potluck_edited_items", "Items that have been added or edited live.",
                 overrides->item_edits_size());
  if (const auto replica = live.replica_state()) {
    readings.Gauge("potluck_event_log_position", "The last message that the replica has applied.",
                   replica->applied_position());
    readings.Gauge("potluck_event_log_backlog_messages", "Those that it knows it has yet to apply.",
                   replica->last_position() - replica->applied_position());
  }
  const absl::StatusOr<EventLog*> log = live.log();
  if (!log.ok()) return readings.Collect();

  for (const auto& [outcome, name] :
       {std::pair(v1::OUTCOME_APPLIED, "applied"), std::pair(v1::OUTCOME_DUPLICATE, "duplicate"),
        std::pair(v1::OUTCOME_REFUSED, "refused")}) {
    readings.Counter("potluck_events_total", "Events sent to RecordEvents, by outcome.",
                     live.tally().Of(outcome), {{"outcome", name}});
  }
  const EventLog::Usage usage = (*log)->usage();
  readings.Gauge("potluck_events_stored", "Live events on disk, as RocksDB estimates them.",
                 usage.events);
  readings.Counter("potluck_event_syncs_total", "Synced writes, each of one or more calls.",
                   usage.syncs);
  readings.Counter("potluck_event_sync_seconds_total", "Time spent on those writes.",
                   usage.sync_seconds);
  return readings.Collect();
}

}  // namespace potluck
