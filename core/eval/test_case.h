// Held-out events arranged as requests with their right answers.

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/data/test_event.h"

namespace potluck {

using Ids = std::vector<std::string>;

// One request, and what its group went on to have.
struct TestCase {
  Ids member_ids;
  Ids item_ids;      // One for each held-out event, so an item may recur. Never empty.
  Ids negative_ids;  // If any, the items are ranked against these alone.
  std::vector<Ids> liked_by_member;  // All that each member went on to like, in any company.
};

// Drops the events that are rated below `liked_from`.
TestSet OnlyLiked(TestSet test, float liked_from);

// One case for each set of members in `events`, and one for each event that has negatives. `test`
// says what each member went on to like.
std::vector<TestCase> CasesOf(std::span<const TestEvent> events, const TestSet& test);

// One case for each group in which somebody has held-out events. Its right answers are the items
// that any member went on to like.
std::vector<TestCase> CasesForGroups(std::span<const Ids> groups, const TestSet& test);

// `count` groups of `size` distinct users with held-out events, or of all of them if fewer. Users
// are dealt out in rounds, so that each appears about equally often.
std::vector<Ids> RandomGroups(const TestSet& test, std::size_t size, std::size_t count,
                              std::uint64_t seed);

// At most `most` of the cases, in a seeded random order.
std::vector<TestCase> Sample(std::vector<TestCase> cases, std::size_t most, std::uint64_t seed);

std::size_t EventsIn(std::span<const TestCase> cases);

}  // namespace potluck
