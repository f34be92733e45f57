#include "storage/events/compaction.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "core/data/status.h"
#include "storage/events/live_members.h"

namespace potluck {
namespace {

using Moment = std::pair<std::string_view, Time>;

Moment MomentOf(const StoredVisit& visit) { return {visit.record.item_id(), visit.record.time()}; }

// The items and seconds at which the user has an event that must stay. The others of such a moment
// stay with it, or it would be matched with one of their rows.
absl::StatusOr<absl::flat_hash_set<Moment>> MomentsToKeep(std::span<const ModelVersion> versions,
                                                          std::string_view user_id,
                                                          std::span<const StoredVisit> visits) {
  absl::flat_hash_set<Moment> moments;
  for (const ModelVersion& version : versions) {
    POTLUCK_ASSIGN_OR_RETURN(const auto members, version.members->Find({&user_id, 1}));
    History history = members.front() != nullptr ? members.front()->history : History();
    const std::vector<LiveVisit> live = LiveVisitsOf(version.model.catalogue, visits);
    const std::vector<Visit*> rows = MatchLiveVisits(std::span(history), std::span(live));
    for (std::size_t event = 0; event < live.size(); ++event) {
      const Visit* row = rows[event];
      const bool held = row != nullptr && CameFromTables(row->event) &&
                        (row->party != Party::kAlone || live[event].visit.party == Party::kAlone);
      if (!held || live[event].retracted) moments.insert(MomentOf(visits[event]));
    }
  }
  return moments;
}

class Compactor {
 public:
  Compactor(LiveStore& live, const EventLog& log, std::span<const ModelVersion> versions)
      : live_(live), log_(log), versions_(versions) {}

  absl::Status AddUser(std::string_view digest, std::span<const StoredVisit> visits) {
    // Only the events themselves name their users. They may be erased at any moment.
    POTLUCK_ASSIGN_OR_RETURN(const auto first, log_.Find(visits.front().event_id));
    if (!first) return absl::OkStatus();
    const auto& users = first->event().user_ids();
    const auto user = std::ranges::find(users, digest, DigestOf);
    if (user == users.end()) return absl::OkStatus();

    POTLUCK_ASSIGN_OR_RETURN(const auto keep, MomentsToKeep(versions_, *user, visits));
    for (const StoredVisit& visit : visits) {
      POTLUCK_RETURN_IF_ERROR(Vote(visit, !versions_.empty() && !keep.contains(MomentOf(visit))));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<v1::CompactEventsResponse> Finish() {
    POTLUCK_RETURN_IF_ERROR(DropChosen());
    v1::CompactEventsResponse counts;
    counts.set_dropped_events(dropped_);
    counts.set_kept_events(decided_ + outings_.size() - dropped_);
    return counts;
  }

 private:
  struct Ballot {
    int awaited = 0;
    bool drop = true;
  };

  // An outing goes only if all its members' rows hold it.
  absl::Status Vote(const StoredVisit& visit, bool drop) {
    if (static_cast<Party>(visit.record.party()) != Party::kAlone) {
      const auto [entry, is_first] = outings_.try_emplace(visit.event_id);
      Ballot& ballot = entry->second;
      if (is_first) {
        POTLUCK_ASSIGN_OR_RETURN(const auto outing, log_.Find(visit.event_id));
        ballot.awaited = outing ? outing->event().user_ids_size() : 0;
      }
      ballot.drop &= drop;
      if (--ballot.awaited != 0) return absl::OkStatus();
      drop = ballot.drop;
      outings_.erase(entry);
    }
    ++decided_;
    if (drop) chosen_.add_dropped_event_ids(visit.event_id);
    return chosen_.dropped_event_ids_size() < kMaxChangeParts ? absl::OkStatus() : DropChosen();
  }

  absl::Status DropChosen() {
    POTLUCK_ASSIGN_OR_RETURN(const Receipt receipt, live_.Apply(chosen_));
    dropped_ += receipt.erased;
    chosen_.Clear();
    return absl::OkStatus();
  }

  LiveStore& live_;
  const EventLog& log_;
  std::span<const ModelVersion> versions_;
  absl::flat_hash_map<std::string, Ballot> outings_;  // Those that some members have yet to judge.
  store::Change chosen_;
  std::size_t decided_ = 0;
  std::size_t dropped_ = 0;
};

}  // namespace

absl::StatusOr<v1::CompactEventsResponse> Compact(LiveStore& live,
                                                  std::span<const ModelVersion> kept) {
  POTLUCK_ASSIGN_OR_RETURN(EventLog* const log, live.log());
  Compactor compactor(live, *log, kept);
  POTLUCK_RETURN_IF_ERROR(log->ForEachUser(std::bind_front(&Compactor::AddUser, &compactor)));
  POTLUCK_ASSIGN_OR_RETURN(v1::CompactEventsResponse counts, compactor.Finish());
  POTLUCK_RETURN_IF_ERROR(log->Purge());
  return counts;
}

}  // namespace potluck
