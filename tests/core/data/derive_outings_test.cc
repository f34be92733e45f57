#include "core/data/derive_outings.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <tuple>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/data/history.h"
#include "core/data/sample.h"

namespace potluck {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

using CheckIn = std::tuple<const char*, const char*, Time>;

// Ann knows Bob, who knows Cat. Dan knows only Eve. Each outing is given as "members@item:time".
std::vector<std::string> OutingsOf(const std::vector<CheckIn>& visits) {
  Dataset data;
  for (const auto& [one, other] : {std::pair("a", "b"), {"b", "c"}, {"d", "e"}}) {
    data.friendships.push_back({data.users.Intern(one), data.users.Intern(other)});
  }
  for (const auto& [user, item, time] : visits) {
    data.interactions.push_back({data.users.Intern(user), data.catalogue.Intern(item), time});
  }
  data = Canonical(std::move(data));
  DeriveOutings(data);
  std::vector<std::string> outings;
  for (const Outing& outing : data.outings) {
    std::string& text = outings.emplace_back();
    for (const UserIndex member : data.MembersOf(outing)) text += data.users[member];
    absl::StrAppend(&text, "@", data.catalogue.id(outing.item), ":", outing.time);
  }
  return outings;
}

TEST(DeriveOutings, JoinsFriendsAtOnePlaceWithinTheHour) {
  EXPECT_THAT(OutingsOf({{"a", "pub", 100}, {"b", "pub", 3699}}), ElementsAre("ab@pub:100"));
  EXPECT_THAT(OutingsOf({{"a", "pub", 100}, {"b", "pub", 3700}}), IsEmpty());
  EXPECT_THAT(OutingsOf({{"a", "pub", 100}, {"b", "zoo", 100}}), IsEmpty());
}

TEST(DeriveOutings, JoinsStrangersOnlyThroughAFriendWhoIsThere) {
  EXPECT_THAT(OutingsOf({{"a", "pub", 0}, {"c", "pub", 1}, {"d", "pub", 2}}), IsEmpty());
  EXPECT_THAT(
      OutingsOf(
          {{"a", "pub", 0}, {"c", "pub", 1}, {"d", "pub", 2}, {"b", "pub", 3}, {"e", "pub", 4}}),
      ElementsAre("abc@pub:0", "de@pub:2"));
}

TEST(DeriveOutings, DoesNotChainArrivalsPastTheHour) {
  EXPECT_THAT(OutingsOf({{"a", "pub", 0}, {"b", "pub", 3000}, {"c", "pub", 6000}}),
              ElementsAre("ab@pub:0"));
}

TEST(DeriveOutings, IgnoresUndatedVisitsAndRepeatsByOnePerson) {
  EXPECT_THAT(OutingsOf({{"a", "pub", kNoTime}, {"b", "pub", kNoTime}}), IsEmpty());
  EXPECT_THAT(OutingsOf({{"a", "pub", 0}, {"a", "pub", 5}}), IsEmpty());
  EXPECT_THAT(OutingsOf({{"a", "pub", 0}, {"a", "pub", 5}, {"b", "pub", 9}}),
              ElementsAre("ab@pub:0"));
}

TEST(DeriveOutings, LeavesCanonicalDataWithMembersWhoWereThere) {
  Dataset data = GenerateSample({.users = 60, .items = 5, .visits = 20'000, .outings = 0});
  data = Canonical(std::move(data));
  const std::vector<History> before = BuildHistories(data);
  DeriveOutings(data);
  ASSERT_GT(data.outings.size(), 20);
  EXPECT_EQ(Canonical(data).outings, data.outings);
  EXPECT_EQ(Canonical(data).groups, data.groups);
  for (const Outing& outing : data.outings) {
    const auto is_within_the_hour = [&](const Visit& visit) {
      return visit.time >= outing.time && visit.time < outing.time + kOutingSeconds;
    };
    for (const UserIndex member : data.MembersOf(outing)) {
      ASSERT_TRUE(
          std::ranges::any_of(VisitsTo(before[Ordinal(member)], outing.item), is_within_the_hour));
    }
  }
}

}  // namespace
}  // namespace potluck
