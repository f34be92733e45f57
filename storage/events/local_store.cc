#include "storage/events/local_store.h"

#include <algorithm>
#include <iterator>
#include <string_view>
#include <utility>

#include "core/data/status.h"

namespace potluck {
namespace {

namespace fs = std::filesystem;

bool TouchesEvents(const store::Change& change) {
  return !change.recorded_events().empty() || !change.retracted_event_ids().empty() ||
         !change.dropped_event_ids().empty();
}

// A change made here would never reach the replicas, and they would overwrite it.
absl::Status BelongsToReplicas(const fs::path& path) {
  return absl::FailedPreconditionError(
      path.string() +
      " follows an event log. Reach a replica with --server, or start one with --event-log");
}

absl::StatusOr<std::shared_ptr<EventLog>> OpenOwnLog(const fs::path& store,
                                                     const fs::path& events) {
  POTLUCK_ASSIGN_OR_RETURN(const v1::Overrides overrides, OverridesFile(store).Read());
  if (overrides.has_as_of()) return BelongsToReplicas(store);
  POTLUCK_ASSIGN_OR_RETURN(std::shared_ptr<EventLog> log, EventLog::Open(events));
  POTLUCK_ASSIGN_OR_RETURN(const auto replica, log->ReadReplicaRecord());
  if (replica) return BelongsToReplicas(events);
  return log;
}

}  // namespace

absl::StatusOr<std::unique_ptr<LiveStore>> LocalStore::Open(const fs::path& store,
                                                            const fs::path& events) {
  std::shared_ptr<EventLog> log;
  if (!events.empty()) {
    POTLUCK_ASSIGN_OR_RETURN(log, OpenOwnLog(store, events));
  }
  std::unique_ptr<LiveStore> live(new LocalStore(store, std::move(log), events));
  POTLUCK_RETURN_IF_ERROR(live->Refresh());
  return live;
}

absl::StatusOr<Receipt> LocalStore::Apply(const store::Change& change) {
  if (TouchesEvents(change)) POTLUCK_RETURN_IF_ERROR(log().status());
  Waiter own{.change = &change};
  std::unique_lock lock(queue_mutex_);
  queue_.push_back(&own);
  turn_.wait(lock, [&] { return own.done || !writing_; });
  if (!own.done) {
    // This thread writes for all who have queued since the last write began.
    writing_ = true;
    const std::vector<Waiter*> waiters = std::exchange(queue_, {});
    lock.unlock();
    ApplyInOrder(waiters);
    lock.lock();
    for (Waiter* waiter : waiters) waiter->done = true;
    writing_ = false;
    turn_.notify_all();
  }
  return std::move(own.result);
}

absl::Status LocalStore::Refresh() {
  store::Change no_new_overrides;
  no_new_overrides.mutable_overrides();
  return Apply(no_new_overrides).status();
}

absl::StatusOr<ReadPass> LocalStore::BeginRead(std::uint64_t min_log_position) {
  if (min_log_position == 0) return ReadPass();
  return absl::FailedPreconditionError("min_log_position: this server follows no event log");
}

absl::StatusOr<v1::Overrides> LocalStore::ExportOverrides() {
  POTLUCK_RETURN_IF_ERROR(Refresh());
  return *overrides();
}

absl::StatusOr<v1::ExportEventsResponse> LocalStore::ExportEvents(
    const v1::ExportEventsRequest& request) {
  POTLUCK_ASSIGN_OR_RETURN(const EventLog* events, log());
  return events->Export(request);
}

// A change to the overrides starts a new write, as the file must never be ahead of an event that
// came before it.
void LocalStore::ApplyInOrder(std::span<Waiter* const> waiters) {
  while (!waiters.empty()) {
    const auto next = std::find_if(waiters.begin() + 1, waiters.end(),
                                   [](const Waiter* one) { return one->change->has_overrides(); });
    const std::span<Waiter* const> together(waiters.begin(), next);
    if (const absl::Status failure = ApplyTogether(together); !failure.ok()) {
      for (Waiter* waiter : together) waiter->result = failure;
    }
    waiters = waiters.subspan(together.size());
  }
}

absl::Status LocalStore::ApplyTogether(std::span<Waiter* const> waiters) {
  std::size_t erased = 0;
  if (const store::Change& first = *waiters.front()->change; first.has_overrides()) {
    POTLUCK_ASSIGN_OR_RETURN(erased, ApplyOverrides(first));
  }
  const absl::StatusOr<EventLog*> events = log();
  if (!events.ok()) return absl::OkStatus();
  EventBatch batch(**events, *loaded_);
  for (Waiter* waiter : waiters) {
    POTLUCK_ASSIGN_OR_RETURN(waiter->result, batch.Add(*waiter->change));
  }
  waiters.front()->result->erased += erased;
  return std::move(batch).Commit();
}

// The file comes first: after a crash, opening the store finishes the erasing.
absl::StatusOr<std::size_t> LocalStore::ApplyOverrides(const store::Change& change) {
  if (change.overrides().ByteSizeLong() > 0) {
    POTLUCK_RETURN_IF_ERROR(file_.Update([&](v1::Overrides& stored) {
      if (stored.has_as_of()) return BelongsToReplicas(file_.path().parent_path());
      MergeInto(stored, change.overrides(), change.restores());
      return absl::OkStatus();
    }));
  }
  POTLUCK_RETURN_IF_ERROR(ReloadOverrides());
  return EraseDeletedUsers();
}

absl::Status LocalStore::ReloadOverrides() {
  POTLUCK_ASSIGN_OR_RETURN(std::string fingerprint, file_.Fingerprint());
  if (fingerprint == fingerprint_) return absl::OkStatus();
  POTLUCK_ASSIGN_OR_RETURN(v1::Overrides stored, file_.Read());
  fingerprint_ = std::move(fingerprint);
  loaded_ = std::make_shared<const v1::Overrides>(std::move(stored));
  SetOverrides(loaded_);
  return absl::OkStatus();
}

absl::StatusOr<std::size_t> LocalStore::EraseDeletedUsers() {
  const absl::StatusOr<EventLog*> events = log();
  if (!events.ok() || erased_ == loaded_) return 0;
  std::vector<std::string_view> digests;
  std::ranges::set_difference(loaded_->deleted_user_digests(), erased_->deleted_user_digests(),
                              std::back_inserter(digests));
  EventBatch batch(**events, *loaded_);
  POTLUCK_ASSIGN_OR_RETURN(const std::size_t erased, batch.Erase(digests));
  POTLUCK_RETURN_IF_ERROR(std::move(batch).Commit());
  erased_ = loaded_;
  NoteErased(*erased_);
  return erased;
}

}  // namespace potluck
