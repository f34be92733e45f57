#include "storage/replication/mirror.h"

#include <utility>

#include "core/data/status.h"

namespace potluck {

absl::StatusOr<std::optional<v1::LogPosition>> Mirror::Position() const {
  const absl::StatusOr<v1::Overrides> stored = file_.Read();
  if (absl::IsDataLoss(stored.status())) return std::nullopt;
  POTLUCK_RETURN_IF_ERROR(stored.status());
  if (stored->has_as_of()) return stored->as_of();
  if (stored->ByteSizeLong() == 0) return std::nullopt;
  return absl::FailedPreconditionError(file_.path().string() +
                                       " has a single server's deletions or edits; `potluck events "
                                       "move` puts them in the event log");
}

// A slower replica may overwrite a newer file. The faster one then sees that, and writes again.
absl::Status Mirror::Keep(const v1::Overrides& current) {
  const std::uint64_t sequence = current.as_of().sequence();
  POTLUCK_ASSIGN_OR_RETURN(std::string fingerprint, file_.Fingerprint());
  if (fingerprint == fingerprint_ && sequence == sequence_) return absl::OkStatus();
  POTLUCK_ASSIGN_OR_RETURN(const std::optional<v1::LogPosition> stored, Position());
  if (!stored || stored->sequence() < sequence) {
    v1::Overrides marked = current;
    marked.mutable_as_of();
    return file_.Replace(marked);
  }
  fingerprint_ = std::move(fingerprint);
  sequence_ = sequence;
  return absl::OkStatus();
}

}  // namespace potluck
