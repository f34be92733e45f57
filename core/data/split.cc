#include "core/data/split.h"

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "core/data/outing_match.h"
#include "core/data/random.h"

namespace potluck {
namespace {

constexpr std::size_t kFewestOutingsToCutBy = 100;

// Lowers the counts of the `rows` that repeat the outings.
void TakeVisitsOf(std::span<const Outing> outings, const Dataset& data,
                  std::span<Interaction> rows) {
  for (const Outing& outing : outings) {
    for (const UserIndex user : data.MembersOf(outing)) {
      const std::span<Interaction> own =
          std::ranges::equal_range(rows, user, {}, &Interaction::user);
      TakeMatchingVisit(own, outing.item, outing.time);
    }
  }
}

// `hold_outing` says whether to hold an outing out, and `held_visits` how many of the visits of
// the own row with a given index.
template <typename HoldOuting, typename HeldVisits>
Split SplitWhere(const Dataset& data, const HoldOuting& hold_outing,
                 const HeldVisits& held_visits) {
  Split split{.train = data};
  split.train.outings.clear();
  for (const Outing& outing : data.outings) {
    (hold_outing(outing) ? split.held_out.outings : split.train.outings).push_back(outing);
  }
  std::vector<Interaction>& rows = split.train.interactions;
  TakeVisitsOf(split.held_out.outings, data, rows);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const std::uint32_t held = held_visits(row);
    if (held == 0) continue;
    split.held_out.interactions.emplace_back(data.interactions[row]).count = held;
    rows[row].count -= std::min(held, rows[row].count);
  }
  std::erase_if(rows, [](const Interaction& row) { return row.count == 0; });
  return split;
}

template <typename Row>
void AppendTimes(const std::vector<Row>& rows, std::vector<Time>& times) {
  for (const Row& row : rows) {
    if (row.time != kNoTime) times.push_back(row.time);
  }
}

HeldOut WithoutNewcomers(const Dataset& train, HeldOut held_out) {
  std::vector<bool> known(train.users.size());
  for (const Interaction& row : train.interactions) known[Ordinal(row.user)] = true;
  for (const Outing& outing : train.outings) {
    for (const UserIndex user : train.MembersOf(outing)) known[Ordinal(user)] = true;
  }
  const auto is_new = [&](UserIndex user) { return !known[Ordinal(user)]; };
  std::erase_if(held_out.interactions, [&](const Interaction& row) { return is_new(row.user); });
  std::erase_if(held_out.outings, [&](const Outing& outing) {
    return std::ranges::all_of(train.MembersOf(outing), is_new);
  });
  return held_out;
}

std::size_t SizeOf(const HeldOut& held_out) {
  return held_out.interactions.size() + held_out.outings.size();
}

}  // namespace

Time TimeCut(const Dataset& data, double share) {
  std::vector<Time> times;
  AppendTimes(data.outings, times);
  if (times.size() < kFewestOutingsToCutBy) AppendTimes(data.interactions, times);
  if (times.empty()) return kNoTime;
  const auto held = static_cast<std::ptrdiff_t>(share * static_cast<double>(times.size()));
  const auto cut = times.end() - std::clamp<std::ptrdiff_t>(held, 1, std::ssize(times));
  std::ranges::nth_element(times, cut);
  return std::ranges::min(times) < *cut ? *cut : kNoTime;
}

Split SplitAtTime(const Dataset& data, Time cut) {
  const auto is_late = [cut](const auto& event) { return event.time >= cut; };
  // A late row of an outing that stays, as an undated one does, is on neither side.
  std::vector<Outing> staying = data.outings;
  std::erase_if(staying, is_late);
  std::vector<Interaction> unclaimed = data.interactions;
  TakeVisitsOf(staying, data, unclaimed);
  Split split = SplitWhere(data, is_late, [&](std::size_t row) {
    return is_late(unclaimed[row]) ? unclaimed[row].count : 0;
  });
  std::erase_if(split.train.interactions, is_late);
  split.cut = cut;
  return split;
}

Split SplitAtRandom(const Dataset& data, double share, std::uint64_t seed) {
  std::vector<Interaction> unclaimed = data.interactions;
  TakeVisitsOf(data.outings, data, unclaimed);
  Random random(seed);
  return SplitWhere(
      data, [&](const Outing&) { return random.Uniform() < share; },
      [&](std::size_t row) {
        const double draw = random.Uniform();
        // A rating is one event whatever its count, and must not be on both sides.
        if (!IsRated(unclaimed[row].rating))
          return static_cast<std::uint32_t>(share * unclaimed[row].count + draw);
        return unclaimed[row].count == data.interactions[row].count && draw < share
                   ? unclaimed[row].count
                   : 0;
      });
}

Split SplitAsSuits(const Dataset& data, double share, std::uint64_t seed) {
  if (const Time cut = TimeCut(data, share); cut != kNoTime) {
    Split split = SplitAtTime(data, cut);
    const std::size_t by_known_users = SizeOf(WithoutNewcomers(split.train, split.held_out));
    if (2 * by_known_users >= SizeOf(split.held_out)) return split;
  }
  return SplitAtRandom(data, share, seed);
}

void DropNewcomers(Split& split) {
  split.held_out = WithoutNewcomers(split.train, std::move(split.held_out));
}

TestSet ToTestSet(const Dataset& data, const HeldOut& held_out) {
  TestSet test;
  for (const Interaction& row : held_out.interactions) {
    test.interactions.push_back({.member_ids = {data.users[row.user]},
                                 .item_id = data.catalogue.id(row.item),
                                 .time = row.time,
                                 .rating = row.rating});
  }
  for (const Outing& outing : held_out.outings) {
    TestEvent& event = test.outings.emplace_back(
        TestEvent{.item_id = data.catalogue.id(outing.item), .time = outing.time});
    for (const UserIndex user : data.MembersOf(outing))
      event.member_ids.push_back(data.users[user]);
  }
  return test;
}

}  // namespace potluck
