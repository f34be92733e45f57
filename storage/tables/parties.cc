#include "storage/tables/parties.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/data/runs.h"

namespace potluck {
namespace {

using Rows = std::span<const BookedRow>;

Time DayOrNoTime(const Interaction& row) { return row.time == kNoTime ? kNoTime : DayOf(row.time); }

bool SomeoneReturns(Rows rows, const Dataset& data) {
  const auto day_of = [&](const BookedRow& booked) {
    return DayOrNoTime(data.interactions[booked.row]);
  };
  if (day_of(rows.front()) == day_of(rows.back())) return false;
  absl::flat_hash_map<UserIndex, Time> first_days;
  return std::ranges::any_of(rows, [&](const BookedRow& booked) {
    const UserIndex user = data.interactions[booked.row].user;
    return first_days.try_emplace(user, day_of(booked)).first->second != day_of(booked);
  });
}

// Requires rows in order of time. Returns whether they are more than one person's.
bool AddParty(Rows rows, Dataset& data) {
  std::vector<UserIndex> members;
  Outing outing{.group = static_cast<GroupIndex>(data.groups.size()),
                .item = data.interactions[rows.front().row].item};
  for (const BookedRow& booked : rows) {
    members.push_back(data.interactions[booked.row].user);
    if (outing.time == kNoTime) outing.time = data.interactions[booked.row].time;
  }
  std::ranges::sort(members);
  members.erase(std::unique(members.begin(), members.end()), members.end());
  if (members.size() < 2) return false;
  for (const BookedRow& booked : rows) data.interactions[booked.row].time = outing.time;
  data.groups.push_back(std::move(members));
  data.outings.push_back(outing);
  return true;
}

}  // namespace

std::vector<std::size_t> AddParties(std::vector<BookedRow> booked, Dataset& data) {
  const auto visit_of = [&](const BookedRow& entry) {
    return std::pair(entry.booking, data.interactions[entry.row].item);
  };
  const auto day_of = [&](const BookedRow& entry) {
    return DayOrNoTime(data.interactions[entry.row]);
  };
  std::ranges::sort(booked, {}, [&](const BookedRow& entry) {
    return std::tuple(visit_of(entry), data.interactions[entry.row].time, entry.row);
  });
  std::vector<std::size_t> first_rows;
  const auto add = [&](Rows rows) {
    if (AddParty(rows, data)) first_rows.push_back(rows.front().row);
  };
  ForEachRun(Rows(booked), visit_of, [&](Rows rows) {
    if (SomeoneReturns(rows, data)) {
      ForEachRun(rows, day_of, add);
    } else {
      add(rows);
    }
  });
  return first_rows;
}

}  // namespace potluck
