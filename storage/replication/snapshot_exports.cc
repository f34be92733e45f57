#include "storage/replication/snapshot_exports.h"

#include <cstdint>
#include <utility>

#include "absl/random/random.h"
#include "absl/strings/str_cat.h"
#include "core/data/status.h"

namespace potluck {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t kKeyDigits = 16;
constexpr std::chrono::minutes kPatience(1);

std::string NewKey() {
  return absl::StrCat(absl::Hex(absl::Uniform<std::uint64_t>(absl::BitGen()), absl::kZeroPad16));
}

}  // namespace

absl::StatusOr<v1::ExportEventsResponse> SnapshotExports::Page(v1::ExportEventsRequest request) {
  const bool is_new = request.page_token().empty();
  const std::string key = is_new ? NewKey() : request.page_token().substr(0, kKeyDigits);
  POTLUCK_ASSIGN_OR_RETURN(const Snapshot snapshot, SnapshotFor(key, is_new));
  request.mutable_page_token()->erase(0, kKeyDigits);
  POTLUCK_ASSIGN_OR_RETURN(v1::ExportEventsResponse page, log_.Export(request, snapshot));
  if (!page.next_page_token().empty()) {
    page.mutable_next_page_token()->insert(0, key);
    return page;
  }
  POTLUCK_ASSIGN_OR_RETURN(auto record, log_.ReadReplicaRecord(snapshot));
  *page.mutable_overrides() = std::move(record->overrides);
  *page.mutable_overrides()->mutable_as_of() = std::move(record->position);
  return page;
}

void SnapshotExports::Expire() {
  const std::lock_guard lock(mutex_);
  std::erase_if(open_, [](const auto& entry) { return entry.second.expiry < Clock::now(); });
}

absl::StatusOr<Snapshot> SnapshotExports::SnapshotFor(const std::string& key, bool is_new) {
  const std::lock_guard lock(mutex_);
  if (is_new) open_[key].snapshot = log_.TakeSnapshot();
  const auto found = open_.find(key);
  if (found == open_.end()) {
    return absl::AbortedError(
        "page_token: this replica has no such snapshot; start again, and ask only one replica");
  }
  found->second.expiry = Clock::now() + kPatience;
  return found->second.snapshot;
}

}  // namespace potluck
