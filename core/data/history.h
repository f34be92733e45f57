// What one person has had. Activity, seen items and boosts all derive from it.

#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/data/dataset.h"
#include "core/data/runs.h"

namespace potluck {

// Identifies a set of people by their ids, so it holds across model versions.
enum class Party : std::uint32_t { kAlone = 0 };

// Requires distinct ids, in any order. Fewer than two people are Party::kAlone.
Party PartyOf(std::span<const std::string_view> member_ids);

struct Visit {
  Time time = kNoTime;
  ItemIndex item{};
  float rating = kNoRating;
  std::uint32_t count = 1;
  Party party = Party::kAlone;
  EventKey event = EventKey::kNone;
};

// Sorted by item, then time.
using History = std::vector<Visit>;

// Each user's own rows and outings, by UserIndex. An outing that is also one of the user's rows
// (see outing_match.h) is one visit. Requires canonical data.
std::vector<History> BuildHistories(const Dataset& data);

// Calls `consume(item, visits)` once for each item of `history`, in item order.
template <typename Consume>
void ForEachItem(std::span<const Visit> history, const Consume& consume) {
  ForEachRun(history, &Visit::item,
             [&](std::span<const Visit> visits) { consume(visits.front().item, visits); });
}

// The visits to `item`, oldest first.
std::span<const Visit> VisitsTo(std::span<const Visit> history, ItemIndex item);

// The last rated one among the visits to one item, which is the rating that counts; or null.
const Visit* LatestRated(std::span<const Visit> visits);

// Whether the visits to one item are a positive: unrated, or last rated `liked_from` or higher.
bool IsLiked(std::span<const Visit> visits, float liked_from);

// The sum of the visits' counts.
float TotalCount(std::span<const Visit> visits);

}  // namespace potluck
