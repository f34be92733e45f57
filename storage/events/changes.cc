#include "storage/events/changes.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "absl/strings/str_cat.h"
#include "core/data/ids.h"
#include "core/data/status.h"
#include "google/protobuf/util/time_util.h"
#include "storage/events/overrides.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

using Strings = google::protobuf::RepeatedPtrField<std::string>;

template <typename... Pieces>
absl::Status Require(bool holds, const char* field, const Pieces&... otherwise) {
  if (holds) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(field, ": ", otherwise...));
}

absl::Status CheckSize(const char* field, int size, int most) {
  return Require(size <= most, field, size, " entries, but the most is ", most);
}

// What passes here can be exported, and read back as a table.
absl::Status CheckText(const char* field, const std::string& text, std::size_t most_bytes) {
  POTLUCK_RETURN_IF_ERROR(
      Require(text.size() <= most_bytes, field, "longer than ", most_bytes, " bytes"));
  return Require(ValidTextLength(text) == text.size(), field, "not UTF-8 without NULs");
}

absl::Status CheckId(const char* field, const std::string& id) {
  POTLUCK_RETURN_IF_ERROR(Require(!id.empty(), field, "must not be empty"));
  return CheckText(field, id, kMaxIdBytes);
}

absl::Status CheckIds(const char* field, const Strings& ids, int most) {
  POTLUCK_RETURN_IF_ERROR(CheckSize(field, ids.size(), most));
  for (const std::string& id : ids) POTLUCK_RETURN_IF_ERROR(CheckId(field, id));
  return absl::OkStatus();
}

absl::Status CheckEvent(const v1::Event& event, Time now) {
  absl::Status fault = CheckId("event_id", event.event_id());
  fault.Update(Require(!event.user_ids().empty(), "user_ids", "give at least one"));
  fault.Update(CheckIds("user_ids", event.user_ids(), kMaxUsersPerEvent));
  fault.Update(CheckId("item_id", event.item_id()));
  fault.Update(Require(std::abs(event.rating()) <= kMaxRating, "rating",
                       "not a number between minus and plus a million"));
  fault.Update(Require(event.count() >= 0 && event.count() <= kMaxEventCount, "count",
                       event.count(), " is not from 1 to ", kMaxEventCount));
  const Time time = event.time().seconds();
  fault.Update(Require(time >= google::protobuf::util::TimeUtil::kTimestampMinSeconds, "time",
                       "before the year 1"));
  fault.Update(Require(time <= now + kMaxSecondsAhead, "time",
                       "more than five minutes ahead of the server's clock"));
  return fault;
}

absl::Status CheckEdit(const v1::ItemEdit& edit) {
  absl::Status fault = CheckId("edits.item_id", edit.item_id());
  fault.Update(CheckText("edits.title", edit.title(), kMaxTitleBytes));
  fault.Update(CheckIds("edits.tags", edit.tags().values(), kMaxTagsPerItem));
  return fault;
}

void SortDistinct(Strings& texts) {
  std::sort(texts.begin(), texts.end());
  texts.erase(std::unique(texts.begin(), texts.end()), texts.end());
}

// Copies only the known fields: others would be stored unchecked, and escape a deletion.
void CopyNormalised(const v1::Event& event, v1::Event& copy) {
  copy.set_event_id(event.event_id());
  *copy.mutable_user_ids() = event.user_ids();
  SortDistinct(*copy.mutable_user_ids());
  copy.set_item_id(event.item_id());
  if (event.has_rating()) copy.set_rating(event.rating());
  copy.set_count(std::max(event.count(), 1));
  if (event.has_time()) copy.mutable_time()->set_seconds(event.time().seconds());
}

void AddRestored(const google::protobuf::RepeatedPtrField<v1::LiveEvent>& events,
                 store::Change& change) {
  for (const v1::LiveEvent& saved : events) {
    CopyNormalised(saved.event(), *change.add_recorded_events());
    if (saved.retracted()) change.add_retracted_event_ids(saved.event().event_id());
  }
}

absl::Status AddEdits(const google::protobuf::RepeatedPtrField<v1::ItemEdit>& edits,
                      store::Change& change) {
  POTLUCK_RETURN_IF_ERROR(CheckSize("edits", edits.size(), kMaxChangeParts));
  for (const v1::ItemEdit& edit : edits) {
    POTLUCK_RETURN_IF_ERROR(CheckEdit(edit));
    v1::ItemEdit& copy = *change.mutable_overrides()->add_item_edits() = edit;
    copy.DiscardUnknownFields();
    if (copy.has_tags()) SortDistinct(*copy.mutable_tags()->mutable_values());
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<store::Change> ChangeFor(const v1::RecordEventsRequest& request, Time now,
                                        Verdicts& verdicts) {
  POTLUCK_RETURN_IF_ERROR(CheckSize("events", request.events_size(), kMaxChangeParts));
  int users = 0;
  for (const v1::Event& event : request.events()) users += event.user_ids_size();
  POTLUCK_RETURN_IF_ERROR(CheckSize("events.user_ids", users, kMaxUsersPerChange));

  store::Change change;
  change.set_time(now);
  for (const v1::Event& event : request.events()) {
    v1::Verdict& verdict = *verdicts.Add();
    if (const absl::Status fault = CheckEvent(event, now); !fault.ok()) {
      verdict.set_outcome(v1::OUTCOME_REFUSED);
      verdict.set_reason(std::string(fault.message()));
    } else {
      CopyNormalised(event, *change.add_recorded_events());
    }
  }
  return change;
}

absl::StatusOr<store::Change> ChangeFor(const v1::RetractEventsRequest& request) {
  POTLUCK_RETURN_IF_ERROR(CheckIds("event_ids", request.event_ids(), kMaxChangeParts));
  store::Change change;
  *change.mutable_retracted_event_ids() = request.event_ids();
  return change;
}

absl::StatusOr<store::Change> ChangeFor(const v1::EditItemsRequest& request) {
  store::Change change;
  POTLUCK_RETURN_IF_ERROR(AddEdits(request.edits(), change));
  return change;
}

absl::StatusOr<store::Change> ChangeFor(const v1::DeleteUserRequest& request) {
  POTLUCK_RETURN_IF_ERROR(Require(!request.user_ids().empty(), "user_ids", "give at least one"));
  POTLUCK_RETURN_IF_ERROR(CheckIds("user_ids", request.user_ids(), kMaxChangeParts));
  store::Change change;
  for (const std::string& id : request.user_ids()) {
    change.mutable_overrides()->add_deleted_user_digests(DigestOf(id));
  }
  return change;
}

absl::StatusOr<store::Change> ChangeFor(const v1::RestoreRequest& request, Time now) {
  POTLUCK_RETURN_IF_ERROR(CheckSize("events", request.events_size(), kMaxChangeParts));
  const Strings& digests = request.overrides().deleted_user_digests();
  POTLUCK_RETURN_IF_ERROR(CheckSize("deleted_user_digests", digests.size(), kMaxDigestsPerChange));
  store::Change change;
  change.set_time(now);
  change.set_restores(true);
  for (const std::string& digest : digests) {
    POTLUCK_RETURN_IF_ERROR(Require(digest.size() == kDigestBytes, "deleted_user_digests",
                                    "each has ", kDigestBytes, " bytes"));
    change.mutable_overrides()->add_deleted_user_digests(digest);
  }
  POTLUCK_RETURN_IF_ERROR(AddEdits(request.overrides().item_edits(), change));
  for (const v1::LiveEvent& saved : request.events()) {
    POTLUCK_RETURN_IF_ERROR(CheckEvent(saved.event(), now));
  }
  AddRestored(request.events(), change);
  return change;
}

store::Change ChangeRestoring(const google::protobuf::RepeatedPtrField<v1::LiveEvent>& events) {
  store::Change change;
  AddRestored(events, change);
  return change;
}

}  // namespace potluck
