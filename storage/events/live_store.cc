#include "storage/events/live_store.h"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/data/status.h"

namespace potluck {
namespace {

bool TouchesEvents(const store::Change& change) {
  return !change.recorded_events().empty() || !change.retracted_event_ids().empty() ||
         !change.dropped_event_ids().empty();
}

}  // namespace

absl::StatusOr<std::unique_ptr<LiveStore>> LiveStore::Open(const std::filesystem::path& store,
                                                           const std::filesystem::path& events) {
  std::unique_ptr<LiveStore> live(new LiveStore(store));
  if (!events.empty()) {
    POTLUCK_ASSIGN_OR_RETURN(live->log_, EventLog::Open(events));
    live->purged_file_ = events / "PURGED";
  }
  POTLUCK_RETURN_IF_ERROR(live->Refresh());
  return live;
}

absl::StatusOr<Receipt> LiveStore::Apply(const store::Change& change) {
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

absl::Status LiveStore::Refresh() {
  store::Change no_new_overrides;
  no_new_overrides.mutable_overrides();
  return Apply(no_new_overrides).status();
}

absl::Status LiveStore::PurgeDeleted() {
  const int deletions = erased_.Get()->deleted_user_digests_size();
  if (deletions == 0) return absl::OkStatus();
  int purged = 0;
  std::ifstream(purged_file_) >> purged;  // Failing to read it costs only a purge.
  if (purged == deletions) return absl::OkStatus();
  POTLUCK_RETURN_IF_ERROR(log_->Purge());
  return ReplaceFile(purged_file_, absl::StrCat(deletions, "\n"));
}

std::shared_ptr<LiveVersion> LiveStore::Attach(ModelVersion version) {
  const std::lock_guard lock(versions_mutex_);
  auto attached = std::make_shared<LiveVersion>(std::move(version), overrides_, log_);
  std::erase_if(versions_, [](const auto& earlier) { return earlier.expired(); });
  versions_.push_back(attached);
  return attached;
}

std::shared_ptr<const v1::Overrides> LiveStore::overrides() const {
  const std::lock_guard lock(versions_mutex_);
  return overrides_;
}

absl::StatusOr<EventLog*> LiveStore::log() const {
  if (log_ != nullptr) return log_.get();
  return absl::FailedPreconditionError("this server is read-only, and has no live events");
}

// A change to the overrides starts a new write, as it must see the events before it in the log.
void LiveStore::ApplyInOrder(std::span<Waiter* const> waiters) {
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

absl::Status LiveStore::ApplyTogether(std::span<Waiter* const> waiters) {
  std::size_t erased = 0;
  if (const store::Change& first = *waiters.front()->change; first.has_overrides()) {
    POTLUCK_ASSIGN_OR_RETURN(erased, ApplyOverrides(first));
  }
  if (log_ == nullptr) {
    for (Waiter* waiter : waiters) waiter->result = Receipt();
    return absl::OkStatus();
  }
  EventBatch batch(*log_, *overrides_);
  for (Waiter* waiter : waiters) {
    POTLUCK_ASSIGN_OR_RETURN(waiter->result, batch.Add(*waiter->change));
  }
  waiters.front()->result->erased += erased;
  return std::move(batch).Commit();
}

// The file comes first: after a crash, opening the store finishes the erasing.
absl::StatusOr<std::size_t> LiveStore::ApplyOverrides(const store::Change& change) {
  if (change.overrides().ByteSizeLong() > 0) {
    POTLUCK_RETURN_IF_ERROR(file_.Merge(change.overrides(), change.restores()));
  }
  POTLUCK_RETURN_IF_ERROR(ReloadOverrides());
  return EraseDeletedUsers();
}

absl::Status LiveStore::ReloadOverrides() {
  POTLUCK_ASSIGN_OR_RETURN(std::string fingerprint, file_.Fingerprint());
  if (fingerprint == fingerprint_) return absl::OkStatus();
  POTLUCK_ASSIGN_OR_RETURN(v1::Overrides overrides, file_.Read());
  fingerprint_ = std::move(fingerprint);
  const std::lock_guard lock(versions_mutex_);
  overrides_ = std::make_shared<const v1::Overrides>(std::move(overrides));
  for (const std::weak_ptr<LiveVersion>& attached : versions_) {
    if (const auto version = attached.lock()) version->SetOverrides(overrides_);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::size_t> LiveStore::EraseDeletedUsers() {
  const auto earlier = erased_.Get();
  if (log_ == nullptr || earlier == overrides_) return 0;
  std::vector<std::string_view> digests;
  std::ranges::set_difference(overrides_->deleted_user_digests(), earlier->deleted_user_digests(),
                              std::back_inserter(digests));
  EventBatch batch(*log_, *overrides_);
  std::size_t erased = 0;
  for (const std::string_view digest : digests) {
    POTLUCK_ASSIGN_OR_RETURN(const std::size_t events, batch.Erase(digest));
    erased += events;
  }
  POTLUCK_RETURN_IF_ERROR(std::move(batch).Commit());
  erased_.Set(overrides_);
  return erased;
}

}  // namespace potluck
