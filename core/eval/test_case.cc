#include "core/eval/test_case.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/data/random.h"

namespace potluck {
namespace {

using LikesByUser = std::map<std::string, std::set<std::string>>;

LikesByUser LikesIn(const TestSet& test) {
  LikesByUser likes;
  for (const std::vector<TestEvent>* events : {&test.interactions, &test.outings}) {
    for (const TestEvent& event : *events) {
      for (const std::string& member : event.member_ids) likes[member].insert(event.item_id);
    }
  }
  return likes;
}

TestCase EmptyCase(const Ids& member_ids, const LikesByUser& likes) {
  TestCase test_case{.member_ids = member_ids};
  for (const std::string& member : member_ids) {
    Ids& liked = test_case.liked_by_member.emplace_back();
    const auto entry = likes.find(member);
    if (entry != likes.end()) liked.assign(entry->second.begin(), entry->second.end());
  }
  return test_case;
}

}  // namespace

TestSet OnlyLiked(TestSet test, float liked_from) {
  const auto disliked = [&](const TestEvent& event) { return event.rating < liked_from; };
  std::erase_if(test.interactions, disliked);
  std::erase_if(test.outings, disliked);
  return test;
}

std::vector<TestCase> CasesOf(std::span<const TestEvent> events, const TestSet& test) {
  const LikesByUser likes = LikesIn(test);
  std::vector<TestCase> cases;
  std::map<Ids, std::size_t> case_of_group;
  for (const TestEvent& event : events) {
    const std::size_t index =
        event.negative_ids.empty()
            ? case_of_group.try_emplace(event.member_ids, cases.size()).first->second
            : cases.size();
    if (index == cases.size()) cases.push_back(EmptyCase(event.member_ids, likes));
    cases[index].item_ids.push_back(event.item_id);
    cases[index].negative_ids = event.negative_ids;
  }
  return cases;
}

std::vector<TestCase> CasesForGroups(std::span<const Ids> groups, const TestSet& test) {
  const LikesByUser likes = LikesIn(test);
  std::vector<TestCase> cases;
  for (const Ids& members : groups) {
    TestCase test_case = EmptyCase(members, likes);
    std::set<std::string> items;
    for (const Ids& liked : test_case.liked_by_member) items.insert(liked.begin(), liked.end());
    test_case.item_ids.assign(items.begin(), items.end());
    if (!items.empty()) cases.push_back(std::move(test_case));
  }
  return cases;
}

std::vector<Ids> RandomGroups(const TestSet& test, std::size_t size, std::size_t count,
                              std::uint64_t seed) {
  Ids users;
  for (const auto& entry : LikesIn(test)) users.push_back(entry.first);
  size = std::min(size, users.size());
  if (size == 0) return {};
  Random random(seed);
  std::vector<Ids> groups;
  for (std::size_t next = users.size(); groups.size() < count; next += size) {
    if (next + size > users.size()) {
      random.Shuffle(std::span(users));
      next = 0;
    }
    const std::span<const std::string> dealt = std::span(users).subspan(next, size);
    std::ranges::sort(groups.emplace_back(dealt.begin(), dealt.end()));
  }
  return groups;
}

std::vector<TestCase> Sample(std::vector<TestCase> cases, std::size_t most, std::uint64_t seed) {
  Random(seed).Shuffle(std::span(cases));
  cases.resize(std::min(cases.size(), most));
  return cases;
}

std::size_t EventsIn(std::span<const TestCase> cases) {
  std::size_t events = 0;
  for (const TestCase& test_case : cases) events += test_case.item_ids.size();
  return events;
}

}  // namespace potluck
