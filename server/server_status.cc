// What a server says of itself: GetStatus and /metrics.

#include <algorithm>
#include <system_error>

#include "server/live_metrics.h"
#include "server/process_metrics.h"
#include "server/readings.h"
#include "server/server.h"
#include "server/version_metrics.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

void DescribeVersions(const ServedModels& models, v1::GetStatusResponse& state) {
  for (const auto& [label, served] : models.All()) {
    v1::ServedVersion& version = *state.add_versions();
    version.set_label(label);
    version.set_number(served->model.version);
    version.mutable_creation_time()->set_seconds(served->creation_time);
    version.set_items(served->model.catalogue.size());
  }
  state.set_held(models.held());
  const Refusals refusals = models.loader().refusals();
  for (const auto& [number, fault] : refusals.versions) {
    state.add_problems(Printable(std::string(fault.message())));
  }
  for (const auto& [file, fault] : refusals.marks) {
    state.add_problems(Printable(std::string(fault.message())));
  }
}

void DescribeLiveData(const LiveStore& live, v1::GetStatusResponse& state) {
  const absl::StatusOr<EventLog*> log = live.log();
  state.set_read_only(!log.ok());
  if (log.ok()) state.set_stored_events((*log)->usage().events);
  if (const auto replica = live.replica_state()) *state.mutable_replica() = *replica;
  state.set_edited_items(live.overrides()->item_edits_size());
  state.set_deleted_users(live.overrides()->deleted_user_digests_size());
}

void DescribeAccess(const Access& access, v1::GetStatusResponse& state) {
  if (const auto tls = access.tls()) {
    state.mutable_certificate_expiry_time()->set_seconds(tls->expiry);
  }
  state.set_needs_client_certificate(!access.options().client_ca.empty());
  state.set_needs_token(!access.options().tokens.empty());
  if (access.stale()) {
    state.add_problems("a changed certificate or token file cannot be used; the log says why");
  }
}

}  // namespace

absl::StatusOr<v1::GetStatusResponse> Server::Describe() const {
  v1::GetStatusResponse state;
  state.set_release(POTLUCK_VERSION);
  state.mutable_start_time()->set_seconds(start_time_);
  state.set_ready(ready_);
  state.set_threads(options_.threads);
  const Metrics::Totals calls = metrics_.totals();
  state.set_answered_calls(calls.answered);
  state.set_failed_calls(calls.failed);
  for (std::size_t right = 0; right < kRightCount; ++right) {
    state.set_shed_calls(state.shed_calls() + dispatcher_.lane(static_cast<Right>(right)).shed());
  }
  std::error_code error;
  const auto disk = space(options_.events.empty() ? options_.store : options_.events, error);
  if (!error) state.set_free_bytes(disk.available);
  DescribeVersions(models_, state);
  DescribeLiveData(*live_, state);
  if (const absl::Status fault = watcher_.live_fault(); !fault.ok()) {
    state.add_problems(Printable(std::string(fault.message())));
  }
  DescribeAccess(*access_, state);
  return state;
}

std::string Server::Scrape() {
  Readings own;
  own.Gauge("potluck_ready", "1 while /readyz and gRPC's health checks say so.", ready_.load());
  own.Gauge("potluck_live_data_stale", "1 while changes made elsewhere do not reach this server.",
            !watcher_.live_fault().ok());
  std::vector<prometheus::MetricFamily> readings = own.Collect();
  readings.append_range(VersionMetrics(models_));
  readings.append_range(LiveMetrics(*live_));
  readings.append_range(ProcessMetrics(dispatcher_, options_.store, options_.events, start_time_));
  return metrics_.Scrape(readings);
}

}  // namespace potluck
