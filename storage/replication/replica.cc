#include "storage/replication/replica.h"

#include <chrono>
#include <utility>
#include <vector>

#include "core/data/status.h"
#include "storage/replication/change_parts.h"

namespace potluck {
namespace {

// A request holds a worker while it waits, and another replica may be further on.
constexpr std::chrono::milliseconds kRequestPatience(100);
constexpr std::chrono::seconds kExportPatience(5);

}  // namespace

absl::StatusOr<std::unique_ptr<LiveStore>> Replica::Open(const std::filesystem::path& store,
                                                         const std::filesystem::path& events,
                                                         const ReplicaOptions& options) {
  POTLUCK_RETURN_IF_ERROR(CheckStreamOptions(options.stream));
  POTLUCK_ASSIGN_OR_RETURN(const auto witness, Mirror(store).Position());
  POTLUCK_ASSIGN_OR_RETURN(const std::shared_ptr<EventLog> log, EventLog::Open(events));
  std::unique_ptr<Replica> replica(new Replica(store, log, events));
  const auto take_up = [&self = *replica](const std::shared_ptr<const v1::Overrides>& overrides) {
    self.SetOverrides(overrides);
    self.NoteErased(*overrides);
  };
  POTLUCK_ASSIGN_OR_RETURN(ReplicaLog own, ReplicaLog::Open(*log, take_up));
  replica->progress_.NoteApplied(own.position().sequence());
  replica->follower_.emplace(options, std::move(own), witness.value_or(v1::LogPosition()),
                             replica->progress_);
  return replica;
}

absl::StatusOr<Receipt> Replica::Apply(const store::Change& change) {
  POTLUCK_ASSIGN_OR_RETURN(const auto stream, progress_.stream());
  if (change.ByteSizeLong() <= stream->most_bytes()) return progress_.Submit(*stream, change);
  POTLUCK_ASSIGN_OR_RETURN(const auto parts, PartsOf(change, stream->most_bytes()));
  Receipt sum;
  for (const store::Change& part : parts) {
    POTLUCK_ASSIGN_OR_RETURN(const Receipt receipt, progress_.Submit(*stream, part));
    sum.recorded.MergeFrom(receipt.recorded);
    sum.retracted.MergeFrom(receipt.retracted);
    sum.erased += receipt.erased;
    sum.log_position = receipt.log_position;
  }
  return sum;
}

absl::Status Replica::Refresh() {
  snapshots_.Expire();
  if (const auto pass = BeginRead(0); pass.ok())
    POTLUCK_RETURN_IF_ERROR(mirror_.Keep(*overrides()));
  return progress_.stream().status();
}

absl::StatusOr<ReadPass> Replica::BeginRead(std::uint64_t min_log_position) {
  return progress_.BeginRead(min_log_position, kRequestPatience);
}

absl::StatusOr<v1::Overrides> Replica::ExportOverrides() {
  POTLUCK_ASSIGN_OR_RETURN(const ReadPass pass, BeginCurrentRead());
  return *overrides();
}

absl::StatusOr<v1::ExportEventsResponse> Replica::ExportEvents(
    const v1::ExportEventsRequest& request) {
  // A snapshot states its position, and is how live data is rescued from a stream that was lost.
  const bool is_rescue = request.snapshot() && !progress_.stream().ok();
  POTLUCK_ASSIGN_OR_RETURN(const ReadPass pass, is_rescue ? BeginRead(0) : BeginCurrentRead());
  return request.snapshot() ? snapshots_.Page(request) : (*log())->Export(request);
}

absl::StatusOr<ReadPass> Replica::BeginCurrentRead() {
  POTLUCK_ASSIGN_OR_RETURN(const auto stream, progress_.stream());
  POTLUCK_ASSIGN_OR_RETURN(const StreamExtent extent, stream->Extent());
  return progress_.BeginRead(extent.last, kExportPatience);
}

}  // namespace potluck
