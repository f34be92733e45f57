// Reasons not to activate a new model. Each is a sentence for the operator.

#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "core/train/blend/tune.h"

namespace potluck {

using Objection = std::optional<std::string>;

// The version that is being served.
struct ActiveModel {
  const Model& model;
  const MemberSource& members;
};

// Objects if events, users or items have fallen to less than half, as a broken export makes them.
Objection CheckSize(const store::DataCounts& counts, const ActiveModel& active);

// Objects if the default is clearly worse than popularity or members' visits.
Objection CheckAgainstBaselines(const Tuning& tuning);

// Objects if `trial` is clearly worse than the active version, on those of the validation events
// that the active version has not seen either. Too few such events raise no objection.
absl::StatusOr<Objection> CheckAgainstActive(const Validation& validation,
                                             const TrainedModel& trial, const ActiveModel& active);

}  // namespace potluck
