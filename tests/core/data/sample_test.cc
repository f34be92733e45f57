#include "core/data/sample.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <string>
#include <tuple>
#include <vector>

namespace potluck {
namespace {

auto RowsOf(const Dataset& town) {
  std::vector<std::tuple<UserIndex, ItemIndex, Time, float>> rows;
  rows.reserve(town.interactions.size());
  for (const Interaction& row : town.interactions) {
    rows.emplace_back(row.user, row.item, row.time, IsRated(row.rating) ? row.rating : 0);
  }
  return rows;
}

// The share of all visits that the busiest tenth has.
double TopTenthShare(std::vector<int> visits) {
  std::ranges::sort(visits, std::greater());
  return std::accumulate(visits.begin(), visits.begin() + std::ssize(visits) / 10, 0.0) /
         std::accumulate(visits.begin(), visits.end(), 0.0);
}

TEST(Sample, DependsOnItsSeedAlone) {
  const Dataset town = GenerateSample({.seed = 5});
  const Dataset same = GenerateSample({.seed = 5});
  EXPECT_EQ(RowsOf(town), RowsOf(same));
  EXPECT_EQ(town.outings, same.outings);
  EXPECT_EQ(town.groups, same.groups);
  EXPECT_EQ(town.friendships, same.friendships);
  EXPECT_NE(RowsOf(town), RowsOf(GenerateSample({.seed = 6})));
}

TEST(Sample, HasExactlyTheSizesAskedFor) {
  for (const std::size_t users : {2, 3, 7, 5000}) {
    for (const std::size_t items : {1, 2, 13, 5000}) {
      for (const std::size_t visits : {1, 100, 6000}) {
        const Dataset town = GenerateSample({users, items, visits, /*outings=*/20});
        ASSERT_EQ(std::tuple(town.users.size(), town.catalogue.size(), town.interactions.size()),
                  std::tuple(users, items, visits));
        ASSERT_EQ(town.outings.size(), 20);
        for (const Interaction& row : town.interactions) ASSERT_LT(Ordinal(row.item), items);
        for (const std::vector<UserIndex>& party : town.groups) {
          ASSERT_GE(party.size(), 2);
          ASSERT_LT(Ordinal(party.back()), users);
        }
      }
    }
  }
}

TEST(Sample, HasALongTailOfPlacesAndOfPeople) {
  const Dataset town = GenerateSample({.users = 3000, .items = 3000});
  std::vector<int> by_user(3000);
  std::vector<int> by_item(3000);
  for (const Interaction& row : town.interactions) {
    ++by_user[Ordinal(row.user)];
    ++by_item[Ordinal(row.item)];
  }
  EXPECT_GT(TopTenthShare(by_item), 0.45);
  EXPECT_GT(TopTenthShare(by_user), 0.25);
  EXPECT_GT(std::ranges::min(by_user), 0);
}

TEST(Sample, PeopleGoMostToTheKindThatTheyAreSaidToLike) {
  const SampleOptions options{.users = 12, .visits = 12'000};
  const Dataset town = GenerateSample(options);
  const std::vector<Resident> friends = SampleFriends(options);
  ASSERT_EQ(friends.size(), 4);
  for (const Resident& resident : friends) {
    std::map<std::string, int> by_kind;
    for (const Interaction& row : town.interactions) {
      if (town.users[row.user] == resident.id) ++by_kind[town.catalogue.tags(row.item)[0]];
    }
    const auto most = std::ranges::max_element(by_kind, {}, [](auto& kind) { return kind.second; });
    EXPECT_EQ(most->first, resident.favourite_tags[0]) << resident.id;
  }
}

}  // namespace
}  // namespace potluck
