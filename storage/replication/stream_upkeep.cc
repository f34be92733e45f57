#include "storage/replication/stream_upkeep.h"

#include <algorithm>
#include <string>
#include <system_error>

#include "core/data/status.h"
#include "storage/events/backup.h"
#include "storage/events/changes.h"
#include "storage/events/event_log.h"
#include "storage/events/overrides.h"
#include "storage/models/model_store.h"
#include "storage/replication/change_parts.h"
#include "storage/replication/change_stream.h"

namespace potluck {
namespace {

namespace fs = std::filesystem;

// Returns the last message's sequence number.
absl::StatusOr<std::uint64_t> AppendInParts(const ChangeStream& stream,
                                            const store::Change& change) {
  POTLUCK_ASSIGN_OR_RETURN(const auto parts, PartsOf(change, stream.most_bytes()));
  std::uint64_t last = 0;
  for (const store::Change& part : parts) {
    POTLUCK_ASSIGN_OR_RETURN(last, stream.Append(part, "move"));
  }
  return last;
}

absl::StatusOr<std::size_t> AppendEvents(const ChangeStream& stream, const EventLog& log) {
  std::size_t events = 0;
  v1::ExportEventsRequest request;
  do {
    POTLUCK_ASSIGN_OR_RETURN(const v1::ExportEventsResponse page, log.Export(request));
    POTLUCK_RETURN_IF_ERROR(AppendInParts(stream, ChangeRestoring(page.events())).status());
    events += page.events_size();
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return events;
}

// Leaves `overrides` marked as a mirror.
absl::Status AppendOverrides(const ChangeStream& stream, v1::Overrides& overrides) {
  if (overrides.has_as_of())
    return stream.CheckContinues(overrides.as_of(), "the store's overrides");
  store::Change change;
  change.set_restores(true);
  *change.mutable_overrides() = overrides;
  POTLUCK_ASSIGN_OR_RETURN(const std::uint64_t last, AppendInParts(stream, change));
  POTLUCK_ASSIGN_OR_RETURN(const auto position, stream.Find(last));
  if (!position) return absl::UnavailableError("the event log was trimmed meanwhile");
  *overrides.mutable_as_of() = *position;
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<MoveResult> MoveIntoStream(const fs::path& store, const fs::path& events,
                                          const StreamOptions& options) {
  POTLUCK_RETURN_IF_ERROR(CheckStoreExists(store));
  const fs::path folder = (events / "").parent_path();  // Without any slash at the end.
  MoveResult result{.left_over = fs::path(folder).concat(".moved")};
  if (std::error_code ignored; fs::exists(result.left_over, ignored)) {
    return absl::AlreadyExistsError(result.left_over.string() + " is left from an earlier move");
  }
  POTLUCK_ASSIGN_OR_RETURN(const auto log, EventLog::Open(folder));
  POTLUCK_ASSIGN_OR_RETURN(const auto replica, log->ReadReplicaRecord());
  if (replica) return absl::FailedPreconditionError(folder.string() + " is a replica's already");
  POTLUCK_ASSIGN_OR_RETURN(const auto stream, ChangeStream::Connect(options));
  POTLUCK_RETURN_IF_ERROR(stream->Ensure());
  const auto append_all = [&](v1::Overrides& overrides) {
    POTLUCK_RETURN_IF_ERROR(AppendOverrides(*stream, overrides));
    POTLUCK_ASSIGN_OR_RETURN(result.events, AppendEvents(*stream, *log));
    return absl::OkStatus();
  };
  POTLUCK_RETURN_IF_ERROR(OverridesFile(store).Update(append_all));
  POTLUCK_RETURN_IF_ERROR(Rename(folder, result.left_over));
  return result;
}

absl::StatusOr<std::uint64_t> TrimStream(const fs::path& backup, const StreamOptions& options) {
  POTLUCK_ASSIGN_OR_RETURN(const BackupReader saved, BackupReader::Open(backup));
  if (!saved.overrides().has_as_of()) {
    return absl::FailedPreconditionError(backup.string() + " is not a replica's backup");
  }
  const v1::LogPosition& position = saved.overrides().as_of();
  POTLUCK_ASSIGN_OR_RETURN(const auto stream, ChangeStream::Connect(options));
  POTLUCK_RETURN_IF_ERROR(stream->CheckContinues(position, backup.string()));
  POTLUCK_ASSIGN_OR_RETURN(const StreamExtent extent, stream->Extent());
  if (position.sequence() <= extent.first) return 0;
  // The backup's last message stays, to show which stream this is.
  POTLUCK_RETURN_IF_ERROR(stream->DropBefore(position.sequence()));
  return position.sequence() - extent.first;
}

}  // namespace potluck
