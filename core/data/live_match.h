// Which of a user's live events their rows already hold. Training and serving share the rule.

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/data/history.h"

namespace potluck {

// One user's part in a live event.
struct LiveVisit {
  Visit visit;  // Dated, and with a key from LiveKeyOf.
  bool retracted = false;
};

// The key of a row that came from the live events: that of the same id in the tables, made odd.
inline EventKey LiveKeyOf(std::string_view event_id) {
  return static_cast<EventKey>(Ordinal(EventKeyOf(event_id)) | 1U);
}

inline bool CameFromTables(EventKey key) { return Ordinal(key) % 2 == 0; }

// The steps of MatchLiveVisits.
template <typename Row>
class LiveMatcher {
 public:
  LiveMatcher(std::span<Row> rows, std::span<const LiveVisit> live)
      : rows_(rows), live_(live), matches_(live.size()) {
    unclaimed_.reserve(rows.size());
    for (const Row& row : rows) unclaimed_.push_back(row.count);
  }

  void MatchById() {
    absl::flat_hash_map<std::uint64_t, std::size_t> events;
    for (std::size_t event = 0; event < live_.size(); ++event) {
      events[Ordinal(live_[event].visit.event)] = event;
    }
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      if (rows_[row].event == EventKey::kNone) continue;
      const auto event = events.find(Ordinal(rows_[row].event) | 1U);
      if (event != events.end()) Claim(event->second, row, unclaimed_[row]);
    }
  }

  // Matches the events that are `retracted`, or those that are not, with rows that are `eligible`.
  void MatchBySecond(bool retracted, bool (*eligible)(EventKey)) {
    const auto moment_of = [](const auto& row) { return std::pair(row.item, row.time); };
    absl::flat_hash_map<std::size_t, std::size_t> resume_at;  // By the first row of a moment.
    for (std::size_t event = 0; event < live_.size(); ++event) {
      if (matches_[event] != nullptr || live_[event].retracted != retracted) continue;
      const auto same =
          std::ranges::equal_range(rows_, moment_of(live_[event].visit), {}, moment_of);
      if (same.empty()) continue;
      const auto first = static_cast<std::size_t>(same.begin() - rows_.begin());
      std::size_t& row = resume_at.try_emplace(first, first).first->second;
      for (std::uint32_t wanted = live_[event].visit.count; row < first + same.size(); ++row) {
        if (!eligible(rows_[row].event)) continue;
        const std::uint32_t taken = std::min(wanted, unclaimed_[row]);
        if (taken > 0) Claim(event, row, taken);
        wanted -= taken;
        if (wanted == 0) break;
      }
    }
  }

  std::vector<Row*> matches() && { return std::move(matches_); }

 private:
  void Claim(std::size_t event, std::size_t row, std::uint32_t visits) {
    if (matches_[event] == nullptr) matches_[event] = &rows_[row];
    unclaimed_[row] -= visits;
    if (live_[event].retracted) rows_[row].count -= visits;
  }

  std::span<Row> rows_;
  std::span<const LiveVisit> live_;
  std::vector<Row*> matches_;
  std::vector<std::uint32_t> unclaimed_;
};

// Returns, for each of `live`, the row that holds it, or null. An event is matched by its id, or
// else one for one with a row of the tables that has its item and second. What retracted events
// match is taken out of the rows' counts. `rows` are one user's, by item and then time.
template <typename Row>
std::vector<Row*> MatchLiveVisits(std::span<Row> rows, std::span<const LiveVisit> live) {
  LiveMatcher<Row> matcher(rows, live);
  matcher.MatchById();
  matcher.MatchBySecond(/*retracted=*/false, CameFromTables);
  // A row with another id may be the event that replaced the retracted one.
  matcher.MatchBySecond(/*retracted=*/true, [](EventKey key) { return key == EventKey::kNone; });
  return std::move(matcher).matches();
}

}  // namespace potluck
