// What holds for every scorer under every aggregation.

#include <gmock/gmock.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "core/model/names.h"
#include "tests/core/engine/town_fixture.h"

namespace potluck {
namespace {

using ::testing::ElementsAreArray;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAreArray;

class Contract : public TownTest {
 protected:
  template <typename Check>
  static void ForEveryMethod(const Check& check) {
    for (const std::string& scorer : ShortNames<v1::Scorer>()) {
      for (const std::string& aggregation : ShortNames<v1::Aggregation>()) {
        SCOPED_TRACE(testing::Message() << scorer << " with " << aggregation);
        Request request = FriendsRequest();
        request.set_scorer(*FromShortName<v1::Scorer>(scorer));
        request.set_aggregation(*FromShortName<v1::Aggregation>(aggregation));
        if (request.aggregation() == v1::AGGREGATION_WEIGHTED) {
          (*request.mutable_weights())[request.member_ids(1)] = 3;
        }
        check(request);
      }
    }
  }
};

TEST_F(Contract, RepliesNameTheMethodAndWeightsThatSumToOne) {
  ForEveryMethod([](const Request& request) {
    const Response response = Ask(request);
    EXPECT_EQ(response.scorer(), request.scorer());
    EXPECT_EQ(response.aggregation(), request.aggregation());
    EXPECT_EQ(response.member_weights_size(), request.member_ids_size());
    double total = 0;
    for (const v1::MemberWeight& weight : response.member_weights()) total += weight.weight();
    EXPECT_NEAR(total, 1, 1e-9);
  });
}

TEST_F(Contract, AShortListIsTheHeadOfTheWholeRankingByScoreThenId) {
  ForEveryMethod([](Request request) {
    if (request.aggregation() == v1::AGGREGATION_FAIR) return;
    std::vector<std::tuple<float, std::string>> ranking;
    for (const auto& [id, score] : ScoresOf(Ask(request))) ranking.emplace_back(-score, id);
    ASSERT_EQ(ranking.size(), kSmallTown.items);
    std::ranges::sort(ranking);
    request.set_limit(7);
    const std::vector<std::string> head = ItemsOf(Ask(request));
    ASSERT_EQ(head.size(), 7);
    for (std::size_t place = 0; place < head.size(); ++place) {
      EXPECT_EQ(head[place], std::get<1>(ranking[place]));
    }
  });
}

TEST_F(Contract, OrderRepeatsAndStrangersChangeNothing) {
  ForEveryMethod([](Request request) {
    const Response plain = Ask(request);
    request.mutable_member_ids()->SwapElements(0, 2);
    request.add_member_ids(std::string(request.member_ids(1)));
    request.add_member_ids("a stranger");
    Response shuffled = Ask(request);
    EXPECT_THAT(shuffled.unknown_member_ids(), testing::ElementsAre("a stranger"));
    shuffled.clear_unknown_member_ids();
    EXPECT_EQ(shuffled.DebugString(), plain.DebugString());
  });
}

TEST_F(Contract, FiltersLeaveExactlyTheItemsThatQualifyWithTheirScores) {
  ForEveryMethod([](Request request) {
    const std::map<std::string, float> all = ScoresOf(Ask(request));
    const std::string banned = TagsOf(all.begin()->first).front();
    request.mutable_tags()->add_none_of(banned);
    std::map<std::string, float> expected;
    int number = 0;
    for (const auto& [id, score] : all) {
      const bool candidate = ++number % 2 == 0;
      const bool excluded = number % 3 == 0;
      if (candidate) request.mutable_candidates()->add_item_ids(id);
      if (excluded) request.add_excluded_item_ids(id);
      if (candidate && !excluded && std::ranges::count(TagsOf(id), banned) == 0) {
        expected[id] = score;
      }
    }
    EXPECT_EQ(ScoresOf(Ask(request)), expected);
    request.mutable_candidates()->Clear();
    EXPECT_THAT(Ask(request).items(), IsEmpty());
  });
}

TEST_F(Contract, SeenPoliciesAgreeWithTheTables) {
  const Dataset tables = GenerateSample(kSmallTown);
  const Request friends = FriendsRequest();
  std::map<std::string, std::set<UserIndex>> had_by;
  const auto note = [&](UserIndex user, ItemIndex item) {
    if (std::ranges::count(friends.member_ids(), tables.users[user]) > 0) {
      had_by[tables.catalogue.id(item)].insert(user);
    }
  };
  for (const Interaction& row : tables.interactions) note(row.user, row.item);
  for (const Outing& outing : tables.outings) {
    for (const UserIndex user : tables.MembersOf(outing)) note(user, outing.item);
  }
  std::vector<std::string> new_to_all;
  std::vector<std::string> new_to_some;
  for (const std::string& id : ItemsOf(Ask(friends))) {
    if (had_by[id].empty()) new_to_all.push_back(id);
    if (std::ssize(had_by[id]) < friends.member_ids_size()) new_to_some.push_back(id);
  }
  ASSERT_LT(new_to_some.size(), kSmallTown.items);
  ForEveryMethod([&](Request request) {
    request.set_seen_policy(v1::SEEN_POLICY_EXCLUDE_ANY);
    EXPECT_THAT(ItemsOf(Ask(request)), UnorderedElementsAreArray(new_to_all));
    request.set_seen_policy(v1::SEEN_POLICY_EXCLUDE_ALL);
    EXPECT_THAT(ItemsOf(Ask(request)), UnorderedElementsAreArray(new_to_some));
  });
}

// Applies the reply's aggregation to the members' scores.
void ExpectMembersMakeScore(const v1::RecommendForGroupResponse& response,
                            const v1::RecommendedItem& item) {
  const auto& scores = item.explanation().member_scores();
  ASSERT_EQ(scores.size(), response.member_weights_size());
  const bool least = response.aggregation() == v1::AGGREGATION_LEAST_MISERY;
  if (least || response.aggregation() == v1::AGGREGATION_MOST_PLEASURE) {
    const v1::MemberScore deciding = least ? std::ranges::min(scores, {}, &v1::MemberScore::score)
                                           : std::ranges::max(scores, {}, &v1::MemberScore::score);
    EXPECT_EQ(item.score(), deciding.score());
    EXPECT_EQ(item.explanation().deciding_member_id(), deciding.member_id());
    return;
  }
  double mean = 0;
  for (int member = 0; member < scores.size(); ++member) {
    mean += response.member_weights(member).weight() * scores[member].score();
  }
  EXPECT_NEAR(item.score(), mean, 1e-4);
}

TEST_F(Contract, ExplanationsAddUpAndLeaveTheListAsItWas) {
  ForEveryMethod([](Request request) {
    request.set_limit(12);
    const Response plain = Ask(request);
    request.set_explain(true);
    const Response explained = Ask(request);
    EXPECT_THAT(ItemsOf(explained), ElementsAreArray(ItemsOf(plain)));
    for (const v1::RecommendedItem& item : explained.items()) {
      double total = 0;
      for (const v1::Reason& reason : item.explanation().reasons()) total += reason.contribution();
      EXPECT_NEAR(total, item.score(), 1e-4);
      ExpectMembersMakeScore(explained, item);
    }
  });
}

TEST_F(Contract, StrangersAloneGetPopularityUnderTheSameFilters) {
  Request popular = FriendsRequest();
  popular.set_scorer(v1::SCORER_POPULARITY);
  popular.add_excluded_item_ids(Ask(popular).items(0).item_id());
  ForEveryMethod([&](Request request) {
    if (request.aggregation() == v1::AGGREGATION_WEIGHTED) return;
    request.clear_member_ids();
    request.add_member_ids("a stranger");
    request.add_excluded_item_ids(popular.excluded_item_ids(0));
    const Response response = Ask(request);
    EXPECT_EQ(response.scorer(), v1::SCORER_POPULARITY);
    EXPECT_EQ(ItemsOf(response), ItemsOf(Ask(popular)));
  });
}

}  // namespace
}  // namespace potluck
