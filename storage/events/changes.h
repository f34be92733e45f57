// From a caller's request to a Change: checked, dated and in one spelling, so that applying it
// needs no clock and no judgement.

#pragma once

#include <cstddef>

#include "absl/status/statusor.h"
#include "core/data/time.h"
#include "potluck/store/changes.pb.h"

namespace potluck {

inline constexpr int kMaxChangeParts = 10'000;  // Events, edits or users in one call.
inline constexpr int kMaxUsersPerEvent = 1'000;
inline constexpr int kMaxUsersPerChange = 100'000;  // Over all its events.
inline constexpr int kMaxDigestsPerChange = 100'000;
inline constexpr int kMaxEventCount = 1'000'000;
inline constexpr float kMaxRating = 1e6;
inline constexpr Time kMaxSecondsAhead = 300;
inline constexpr std::size_t kMaxTitleBytes = 4'096;
inline constexpr int kMaxTagsPerItem = 1'000;

using Verdicts = google::protobuf::RepeatedPtrField<v1::Verdict>;

// Each fails with INVALID_ARGUMENT, starting with the field's name.

// Leaves the malformed events out. `verdicts` gets an entry for every event: a refusal for each of
// those, and an empty one for each that is in the change.
absl::StatusOr<store::Change> ChangeFor(const v1::RecordEventsRequest& request, Time now,
                                        Verdicts& verdicts);
absl::StatusOr<store::Change> ChangeFor(const v1::RetractEventsRequest& request);
absl::StatusOr<store::Change> ChangeFor(const v1::EditItemsRequest& request);
absl::StatusOr<store::Change> ChangeFor(const v1::DeleteUserRequest& request);

// Refuses the whole request for one malformed event.
absl::StatusOr<store::Change> ChangeFor(const v1::RestoreRequest& request, Time now);

// For events that a log has held, and that need no checking.
store::Change ChangeRestoring(const google::protobuf::RepeatedPtrField<v1::LiveEvent>& events);

}  // namespace potluck
