// A Model as records, and back. Its report travels in the manifest.

#pragma once

#include "absl/status/statusor.h"
#include "core/model/model.h"
#include "storage/models/record_database.h"

namespace potluck {

// Requires a model that passed CheckModel.
absl::Status WriteModel(const Model& model, RecordWriter& writer);

// The result has passed CheckModel. Its version number is left to the caller.
absl::StatusOr<Model> ReadModel(const RecordReader& reader);

}  // namespace potluck
