#include "storage/events/event_batch.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/data/status.h"
#include "storage/events/overrides.h"

namespace potluck {
namespace {

using Slot = std::optional<v1::LiveEvent>;

v1::Verdict VerdictOf(v1::Outcome outcome) {
  v1::Verdict verdict;
  verdict.set_outcome(outcome);
  return verdict;
}

v1::Verdict Refusal(const std::string& reason) {
  v1::Verdict verdict = VerdictOf(v1::OUTCOME_REFUSED);
  verdict.set_reason(reason);
  return verdict;
}

// The first field in which `sent` differs, or null. Without a time it agrees with any, or a call
// could not be repeated.
const char* Difference(const v1::Event& stored, const v1::Event& sent) {
  if (!std::ranges::equal(stored.user_ids(), sent.user_ids())) return "user_ids";
  if (stored.item_id() != sent.item_id()) return "item_id";
  if (stored.has_rating() != sent.has_rating() || stored.rating() != sent.rating()) return "rating";
  if (stored.count() != sent.count()) return "count";
  return sent.has_time() && stored.time().seconds() != sent.time().seconds() ? "time" : nullptr;
}

// An event that stays can only be retracted, or lose users.
bool ChangesNothing(const EventUpdate& update) {
  const auto& [before, after] = update;
  if (!before || !after) return !before && !after;
  return before->retracted() == after->retracted() &&
         Difference(before->event(), after->event()) == nullptr;
}

}  // namespace

absl::StatusOr<Receipt> EventBatch::Add(const store::Change& change) {
  Receipt receipt;
  for (const v1::Event& event : change.recorded_events()) {
    POTLUCK_ASSIGN_OR_RETURN(*receipt.recorded.Add(), Record(event, change.time()));
  }
  for (const std::string& id : change.retracted_event_ids()) {
    POTLUCK_ASSIGN_OR_RETURN(*receipt.retracted.Add(), Retract(id));
  }
  for (const std::string& id : change.dropped_event_ids()) {
    POTLUCK_ASSIGN_OR_RETURN(Slot* const slot, Staged(id));
    // One that was retracted since compaction chose it must go on cancelling its row.
    if (!*slot || (*slot)->retracted()) continue;
    slot->reset();
    ++receipt.erased;
  }
  return receipt;
}

absl::StatusOr<std::size_t> EventBatch::Erase(std::span<const std::string_view> digests) {
  if (digests.empty()) return 0;
  for (const std::string_view digest : digests) {
    POTLUCK_ASSIGN_OR_RETURN(const std::vector<StoredVisit> visits, log_.VisitsOf(digest));
    for (const StoredVisit& visit : visits) {
      POTLUCK_RETURN_IF_ERROR(Staged(visit.event_id).status());
    }
  }
  std::size_t erased = 0;
  for (EventUpdate& update : updates_) {
    if (!update.after) continue;
    v1::Event& event = *update.after->mutable_event();
    const int users = event.user_ids_size();
    RemoveDeletedUsers(event);
    if (event.user_ids_size() < users) ++erased;
    if (event.user_ids().empty()) update.after.reset();
  }
  return erased;
}

absl::Status EventBatch::Commit(const ReplicaUpdate& replica) && {
  std::erase_if(updates_, ChangesNothing);
  return log_.Write(updates_, replica);
}

absl::StatusOr<Slot*> EventBatch::Staged(const std::string& event_id) {
  const auto [position, added] = positions_.try_emplace(event_id, updates_.size());
  if (added) {
    POTLUCK_ASSIGN_OR_RETURN(const Slot stored, log_.Find(event_id));
    updates_.push_back({.before = stored, .after = stored});
  }
  return &updates_[position->second].after;
}

absl::StatusOr<v1::Verdict> EventBatch::Record(v1::Event event, Time arrival) {
  RemoveDeletedUsers(event);
  if (event.user_ids().empty()) return Refusal("user_ids: the user was deleted");
  POTLUCK_ASSIGN_OR_RETURN(Slot* const slot, Staged(event.event_id()));
  if (!*slot) {
    if (!event.has_time()) event.mutable_time()->set_seconds(arrival);
    *slot->emplace().mutable_event() = std::move(event);
    return VerdictOf(v1::OUTCOME_APPLIED);
  }
  if ((*slot)->retracted()) return Refusal("event_id: it was retracted; use a new id");
  if (const char* field = Difference((*slot)->event(), event)) {
    return Refusal(absl::StrCat("event_id: already recorded, and differs in ", field));
  }
  return VerdictOf(v1::OUTCOME_DUPLICATE);
}

absl::StatusOr<v1::Verdict> EventBatch::Retract(const std::string& event_id) {
  POTLUCK_ASSIGN_OR_RETURN(Slot* const slot, Staged(event_id));
  if (!*slot) return Refusal("event_ids: no live event has this id");
  if ((*slot)->retracted()) return VerdictOf(v1::OUTCOME_DUPLICATE);
  (*slot)->set_retracted(true);
  return VerdictOf(v1::OUTCOME_APPLIED);
}

void EventBatch::RemoveDeletedUsers(v1::Event& event) const {
  auto& users = *event.mutable_user_ids();
  const auto is_deleted = [this](const std::string& id) { return IsDeleted(overrides_, id); };
  users.erase(std::remove_if(users.begin(), users.end(), is_deleted), users.end());
}

}  // namespace potluck
