#include "storage/events/live_store.h"

#include <fstream>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/data/status.h"

namespace potluck {

absl::Status LiveStore::PurgeDeleted() {
  const int deletions = erased_users_;
  if (deletions == 0) return absl::OkStatus();
  int purged = 0;
  std::ifstream(purged_file_) >> purged;  // Failing to read it costs only a purge.
  if (purged == deletions) return absl::OkStatus();
  if (log_->HasSnapshots()) return absl::UnavailableError("a backup is being taken");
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

void LiveStore::SetOverrides(std::shared_ptr<const v1::Overrides> overrides) {
  const std::lock_guard lock(versions_mutex_);
  overrides_ = std::move(overrides);
  for (const std::weak_ptr<LiveVersion>& attached : versions_) {
    if (const auto version = attached.lock()) version->SetOverrides(overrides_);
  }
}

}  // namespace potluck
