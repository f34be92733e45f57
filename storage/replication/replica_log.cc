#include "storage/replication/replica_log.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "core/data/status.h"
#include "storage/events/overrides.h"

namespace potluck {
namespace {

absl::StatusOr<bool> HasEvents(const EventLog& log) {
  POTLUCK_ASSIGN_OR_RETURN(const v1::ExportEventsResponse page, log.Export({}));
  return !page.events().empty();
}

}  // namespace

absl::StatusOr<ReplicaLog> ReplicaLog::Open(EventLog& log, OverridesListener listener) {
  POTLUCK_ASSIGN_OR_RETURN(std::optional<ReplicaRecord> record, log.ReadReplicaRecord());
  if (!record) {
    POTLUCK_ASSIGN_OR_RETURN(const bool has_events, HasEvents(log));
    if (has_events) {
      return absl::FailedPreconditionError(
          "the live events are a single server's; `potluck events move` puts them in the event "
          "log");
    }
    POTLUCK_RETURN_IF_ERROR(log.Write({}, {.position = &record.emplace().position}));
  }
  ReplicaLog opened(log, std::move(listener));
  opened.position_ = std::move(record->position);
  opened.SetOverrides(std::move(record->overrides));
  return opened;
}

absl::StatusOr<std::vector<Receipt>> ReplicaLog::Apply(std::span<const LoggedChange> changes) {
  const auto has_overrides = [](const LoggedChange& one) { return one.change.has_overrides(); };
  std::optional<v1::Overrides> edited;
  if (std::ranges::any_of(changes, has_overrides)) {
    *edited.emplace(*overrides_).mutable_as_of() = changes.back().position;
  }
  EventBatch batch(log_, edited ? *edited : *overrides_);
  std::vector<Receipt> receipts;
  for (const LoggedChange& logged : changes) {
    const store::Change& change = logged.change;
    if (change.has_overrides()) MergeInto(*edited, change.overrides(), change.restores());
    const auto& deleted = change.overrides().deleted_user_digests();
    POTLUCK_ASSIGN_OR_RETURN(const std::size_t erased, batch.Erase(std::vector<std::string_view>(
                                                           deleted.begin(), deleted.end())));
    POTLUCK_ASSIGN_OR_RETURN(receipts.emplace_back(), batch.Add(change));
    receipts.back().erased += erased;
    receipts.back().log_position = logged.position.sequence();
  }
  POTLUCK_RETURN_IF_ERROR(
      std::move(batch).Commit({&changes.back().position, edited ? &*edited : nullptr}));
  position_ = changes.back().position;
  if (edited) SetOverrides(*std::move(edited));
  return receipts;
}

absl::Status ReplicaLog::Load(BackupReader& backup, const std::stop_token& stop) {
  POTLUCK_RETURN_IF_ERROR(Reset());
  v1::Overrides saved = backup.overrides();
  const auto store_page = [&](const v1::RestoreRequest& page) {
    if (stop.stop_requested()) return absl::UnavailableError("the server is stopping");
    EventBatch batch(log_, saved);
    POTLUCK_RETURN_IF_ERROR(batch.Add(ChangeRestoring(page.events())).status());
    return std::move(batch).Commit();
  };
  POTLUCK_RETURN_IF_ERROR(backup.ForEachPage(store_page));
  POTLUCK_RETURN_IF_ERROR(log_.Write({}, {&saved.as_of(), &saved}));
  position_ = saved.as_of();
  SetOverrides(std::move(saved));
  return absl::OkStatus();
}

absl::Status ReplicaLog::Reset() {
  POTLUCK_ASSIGN_OR_RETURN(const bool has_events, HasEvents(log_));
  if (position_.sequence() == 0 && !has_events) return absl::OkStatus();
  position_.Clear();
  SetOverrides({});
  return log_.Reset();
}

void ReplicaLog::SetOverrides(v1::Overrides overrides) {
  overrides_ = std::make_shared<const v1::Overrides>(std::move(overrides));
  listener_(overrides_);
}

}  // namespace potluck
