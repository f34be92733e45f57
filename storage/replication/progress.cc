#include "storage/replication/progress.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/data/status.h"

namespace potluck {
namespace {

// Long enough for the catalogue to be rebuilt after an edit.
constexpr std::chrono::seconds kLongestApply(30);

}  // namespace

absl::StatusOr<std::shared_ptr<const ChangeStream>> Progress::stream() const {
  const std::lock_guard lock(mutex_);
  return stream_;
}

v1::ReplicaState Progress::state() const {
  const std::lock_guard lock(mutex_);
  v1::ReplicaState state;
  state.set_applied_position(applied_);
  state.set_last_position(std::max(last_, applied_));
  state.set_following(stream_.ok());
  return state;
}

absl::StatusOr<ReadPass> Progress::BeginRead(std::uint64_t position,
                                             std::chrono::milliseconds wait) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, wait, [&] { return applied_ >= position || !stream_.ok(); });
  if (!whole_) return stream_.status();
  if (applied_ >= position) return ReadPass(readers_);
  return absl::UnavailableError(absl::StrCat("this replica has applied the event log up to ",
                                             applied_, ", and not yet ", position));
}

absl::StatusOr<Receipt> Progress::Submit(const ChangeStream& stream, const store::Change& change) {
  std::optional<Receipt> receipt;
  std::unique_lock lock(mutex_);
  const std::string tag = absl::StrCat(absl::Hex(process_tag_), "-", ++writes_);
  awaited_[tag] = &receipt;
  lock.unlock();
  const absl::Status appended = stream.Append(change, tag).status();
  lock.lock();
  if (appended.ok()) {
    changed_.wait_for(lock, kLongestApply, [&] { return receipt || !stream_.ok(); });
  }
  awaited_.erase(tag);
  if (receipt) return *std::move(receipt);
  POTLUCK_RETURN_IF_ERROR(appended);
  return absl::UnavailableError("the event log has the write, but this replica has not applied it");
}

void Progress::NoteLast(std::uint64_t last) {
  const std::lock_guard lock(mutex_);
  last_ = last;
}

void Progress::NoteApplied(std::uint64_t position, std::span<const LoggedChange> changes,
                           std::span<Receipt> receipts) {
  const std::lock_guard lock(mutex_);
  applied_ = position;
  for (std::size_t index = 0; index < changes.size(); ++index) {
    const auto caller = awaited_.find(changes[index].tag);
    if (caller != awaited_.end()) *caller->second = std::move(receipts[index]);
  }
  changed_.notify_all();
}

void Progress::NoteFollowing(std::shared_ptr<const ChangeStream> stream) {
  const std::lock_guard lock(mutex_);
  stream_ = std::move(stream);
  whole_ = true;
}

void Progress::NoteLost(const absl::Status& reason) {
  const auto closed_outside_the_lock = stream();
  const std::lock_guard lock(mutex_);
  // Whatever the cause, another replica may do better.
  stream_ = absl::UnavailableError(reason.message());
  changed_.notify_all();
}

void Progress::NoteGap() {
  {
    const std::lock_guard lock(mutex_);
    whole_ = false;
    stream_ = absl::UnavailableError("this replica is catching up from a backup");
  }
  const std::lock_guard no_readers(readers_);
}

}  // namespace potluck
