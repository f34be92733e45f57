#include "storage/replication/follower.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/data/status.h"

namespace potluck {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

constexpr milliseconds kPauseAfterFailure(250);
// After this long without a message, the follower asks whether it should have had one.
constexpr milliseconds kSilence(500);
constexpr int kSilencesInAStall = 4;
constexpr milliseconds kFreshGoal(2'000);
// Of one write, as far as messages are waiting.
constexpr std::size_t kBatchMessages = 1'000;
constexpr std::size_t kBatchBytes = 256 << 10;

}  // namespace

Follower::Follower(ReplicaOptions options, ReplicaLog log, v1::LogPosition witness,
                   Progress& progress)
    : options_(std::move(options)),
      log_(std::move(log)),
      witness_(std::move(witness)),
      progress_(progress),
      thread_([this](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
          progress_.NoteLost(Follow(stop));
          if (!stop.stop_requested()) std::this_thread::sleep_for(kPauseAfterFailure);
        }
      }) {}

absl::Status Follower::Follow(const std::stop_token& stop) {
  POTLUCK_ASSIGN_OR_RETURN(const std::shared_ptr<ChangeStream> stream,
                           ChangeStream::Connect(options_.stream));
  POTLUCK_RETURN_IF_ERROR(Verify(*stream));
  POTLUCK_ASSIGN_OR_RETURN(const StreamExtent extent, stream->Extent());
  Clock::time_point goal_time = Clock::now();
  progress_.NoteLast(extent.last);
  POTLUCK_RETURN_IF_ERROR(Bridge(*stream, extent, stop));
  POTLUCK_RETURN_IF_ERROR(stream->StartReading(applied() + 1));

  // A long way behind, the stream's end has moved on by the time that it is reached. So the replica
  // has caught up once it reaches a goal that is still fresh.
  std::uint64_t goal = extent.last;
  bool caught_up = false;
  Clock::time_point next_leader_check = Clock::now() + kSilence;
  for (int silences = 0; !stop.stop_requested();) {
    if (!caught_up && applied() >= goal) {
      caught_up = Clock::now() - std::exchange(goal_time, Clock::now()) < kFreshGoal;
      POTLUCK_ASSIGN_OR_RETURN(const StreamExtent now, stream->Extent());
      goal = now.last;
      if (caught_up) progress_.NoteFollowing(stream);
    }
    if (Clock::now() > next_leader_check) {
      POTLUCK_ASSIGN_OR_RETURN(const bool at_leader, stream->ReadsFromLeader());
      if (!at_leader) return absl::UnavailableError("the event log has a new leader");
      next_leader_check = Clock::now() + kSilence;
    }
    POTLUCK_ASSIGN_OR_RETURN(const bool heard, ApplyWaiting(*stream));
    if (heard) {
      silences = 0;
      continue;
    }
    POTLUCK_ASSIGN_OR_RETURN(const StreamExtent now, stream->Extent());
    progress_.NoteLast(now.last);
    silences = now.last == applied() ? 0 : silences + 1;
    if (silences == kSilencesInAStall) {
      return absl::UnavailableError("the event log: its messages have stopped coming");
    }
  }
  return absl::UnavailableError("the server is stopping");
}

// A replica that took a new, empty stream for its own would serve without the deletions.
absl::Status Follower::Verify(const ChangeStream& stream) const {
  if (applied() > 0) return stream.CheckContinues(log_.position(), "this replica");
  if (witness_.sequence() > 0) return stream.CheckContinues(witness_, "the store's overrides");
  if (std::error_code ignored; std::filesystem::exists(options_.backup, ignored)) {
    absl::Status state = stream.Extent().status();
    if (!absl::IsNotFound(state)) return state;
    return absl::NotFoundError(absl::StrCat(state.message(), ", though ", options_.backup.string(),
                                            " shows that there was one"));
  }
  return stream.Ensure();
}

// Leaves the replica where the stream can take it on.
absl::Status Follower::Bridge(const ChangeStream& stream, const StreamExtent& extent,
                              const std::stop_token& stop) {
  const std::uint64_t next = applied() + 1;
  if (next > extent.last) return absl::OkStatus();
  POTLUCK_ASSIGN_OR_RETURN(const auto held, stream.Find(next));
  if (held) return next == 1 ? log_.Reset() : absl::OkStatus();

  progress_.NoteGap();
  const auto lacking = [&](absl::string_view why) {
    return absl::FailedPreconditionError(absl::StrCat("the event log no longer has message ", next,
                                                      ", so this replica needs a backup: ", why));
  };
  if (options_.backup.empty()) return lacking("name one with --catch-up-from");
  // Opening reads the whole file, so one that will never do is left until it changes.
  std::error_code ignored;
  const auto written = std::filesystem::last_write_time(options_.backup, ignored);
  if (useless_backup_ && useless_backup_->written == written) return useless_backup_->fault;
  const auto useless = [&](absl::string_view why) {
    return useless_backup_.emplace(written, lacking(why)).fault;
  };
  absl::StatusOr<BackupReader> backup = BackupReader::Open(options_.backup);
  if (absl::IsDataLoss(backup.status())) return useless(backup.status().message());
  if (!backup.ok()) return lacking(backup.status().message());
  const v1::LogPosition position = backup->overrides().as_of();
  if (position.sequence() < std::max(next, extent.first - 1)) {
    return useless(options_.backup.string() + " is too old, or not a replica's");
  }
  POTLUCK_RETURN_IF_ERROR(stream.CheckContinues(position, options_.backup.string()));
  absl::Status status = log_.Load(*backup, stop);
  progress_.NoteApplied(applied());
  return status;
}

absl::StatusOr<bool> Follower::ApplyWaiting(ChangeStream& stream) {
  std::vector<LoggedChange> changes;
  absl::Status ending;  // Whatever came before it still counts.
  for (std::size_t bytes = 0; bytes < kBatchBytes && changes.size() < kBatchMessages;) {
    auto next = stream.Read(changes.empty() ? kSilence : milliseconds(0));
    ending = next.status();
    if (!next.ok() || !*next) break;
    const std::uint64_t expected = applied() + changes.size() + 1;
    if ((*next)->position.sequence() != expected) {
      ending = absl::UnavailableError(absl::StrCat("the event log skipped message ", expected));
      break;
    }
    bytes += changes.emplace_back(**std::move(next)).change.ByteSizeLong();
  }
  if (!changes.empty()) {
    progress_.NoteLast(changes.back().position.sequence() + changes.back().newer);
    POTLUCK_ASSIGN_OR_RETURN(std::vector<Receipt> receipts, log_.Apply(changes));
    progress_.NoteApplied(applied(), changes, receipts);
  }
  POTLUCK_RETURN_IF_ERROR(ending);
  return !changes.empty();
}

}  // namespace potluck
