// How far predicted ratings lie from real ones.

#pragma once

#include <span>

#include "absl/status/statusor.h"
#include "core/data/test_event.h"
#include "core/model/member.h"
#include "core/model/model.h"
#include "potluck/cli/results.pb.h"

namespace potluck {

// Asks the engine for timeSVD++'s score of each rated event, at the event's time. Every rating
// counts: an unknown user gets the mean rating, and an unknown item the user's own baseline.
// Requires a model with ratings.
absl::StatusOr<cli::RatingResult> MeasureRatings(const Model& model, const MemberSource& members,
                                                 std::span<const TestEvent> events);

}  // namespace potluck
