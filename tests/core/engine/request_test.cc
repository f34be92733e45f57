// What single fields of a request do.

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>

#include <algorithm>
#include <cmath>

#include "tests/core/engine/town_fixture.h"
#include "tests/core/hand_made_tables.h"

namespace potluck {
namespace {

using ::testing::ElementsAre;
using ::testing::StartsWith;

class Requests : public TownTest {
 protected:
  static Request Parse(const std::string& text) {
    Request request;
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &request));
    return request;
  }

  static std::ptrdiff_t TaggedInTopFive(Request request, const std::string& tag,
                                        const TrainedModel& trained = town()) {
    request.set_limit(5);
    return std::ranges::count_if(ItemsOf(Ask(request, trained)), [&](const std::string& id) {
      return std::ranges::count(TagsOf(id), tag) > 0;
    });
  }
};

TEST_F(Requests, MalformedOnesAreRefusedByFieldName) {
  for (const auto& [text, field] : std::map<std::string, std::string>{
           {"", "member_ids:"},
           {"member_ids: ''", "member_ids:"},
           {"member_ids: 'a' limit: -1", "limit:"},
           {"member_ids: 'a' limit: 1001", "limit:"},
           {"member_ids: 'a' scorer: 99", "scorer:"},
           {"member_ids: 'a' aggregation: AGGREGATION_WEIGHTED", "weights:"},
           {"member_ids: 'a' weights {key: 'b' value: 1}", "weights:"},
           {"member_ids: 'a' weights {key: 'a' value: nan}", "weights:"},
           {"member_ids: 'a' time {seconds: 1700000000000}", "time:"},
           {"member_ids: 'a' activity_window_days: -1", "activity_window_days:"},
           {"guests {weight: -1}", "guests.weight:"}}) {
    const absl::Status status = Recommend(town().model, town().members, Parse(text)).status();
    EXPECT_EQ(status.code(), absl::StatusCode::kInvalidArgument) << text;
    EXPECT_THAT(std::string(status.message()), StartsWith(field)) << text;
  }
}

TEST_F(Requests, WhatTheModelCannotDoIsRefusedAndNamed) {
  const TrainedModel bare = QuickModel(HandMadeTables().Row("a", "x").Row("b", "y").Build());
  for (const auto& [text, lack] :
       std::map<std::string, std::string>{{"scorer: SCORER_TIME_SVD", "ratings"},
                                          {"aggregation: AGGREGATION_ATTENTION", "group data"},
                                          {"aggregation: AGGREGATION_ACTIVITY", "timestamps"}}) {
    const absl::Status status =
        Recommend(bare.model, bare.members, Parse("member_ids: 'a' " + text)).status();
    EXPECT_EQ(status.code(), absl::StatusCode::kFailedPrecondition);
    EXPECT_THAT(std::string(status.message()), testing::HasSubstr(lack));
  }
}

TEST_F(Requests, WeightsScaleEachMembersVisits) {
  const TrainedModel trained =
      QuickModel(HandMadeTables().Row("a", "x").Row("a", "x").Row("a", "x").Row("b", "y").Build());
  const auto scores = ScoresOf(Ask(
      Parse("member_ids: ['a', 'b'] weights {key: 'b' value: 3} scorer: SCORER_VISITS"), trained));
  EXPECT_FLOAT_EQ(scores.at("x"), 0.25 * std::log(4));
  EXPECT_FLOAT_EQ(scores.at("y"), 0.75 * std::log(2));
}

TEST_F(Requests, ExcludeGroupLeavesOutOnlyWhatTheseMembersHadTogether) {
  const TrainedModel trained = QuickModel(HandMadeTables()
                                              .Together({"a", "b"}, "pair")
                                              .Together({"a", "b", "c"}, "trio")
                                              .Row("a", "own")
                                              .Build());
  const Request request = Parse("member_ids: ['a', 'b'] seen_policy: SEEN_POLICY_EXCLUDE_GROUP");
  EXPECT_THAT(ItemsOf(Ask(request, trained)), testing::UnorderedElementsAre("trio", "own"));
}

TEST_F(Requests, AGuestsLikesSteerTheList) {
  const std::string tag = SampleFriends(kSmallTown).front().favourite_tags.front();
  Request request;
  request.add_guests()->add_liked_tags(tag);
  request.add_guests()->add_liked_tags("no such tag");
  const Response response = Ask(request);
  EXPECT_THAT(response.unknown_member_ids(), ElementsAre("guest-2"));
  EXPECT_THAT(response.unknown_tags(), ElementsAre("no such tag"));

  Request stranger;
  stranger.add_member_ids("a stranger");
  EXPECT_GT(TaggedInTopFive(request, tag), TaggedInTopFive(stranger, tag));
}

TEST_F(Requests, AUserWithoutEventsGetsTheirFriendsTaste) {
  const Resident resident = SampleFriends(kSmallTown).front();
  Dataset tables = GenerateSample(kSmallTown);
  tables.friendships.push_back({*tables.users.Find(resident.id), tables.users.Intern("new")});
  const TrainedModel trained = QuickModel(tables);
  Request request = Parse("member_ids: 'new' scorer: SCORER_ALS");
  const Response newcomer = Ask(request, trained);
  request.set_member_ids(0, resident.id);
  EXPECT_EQ(ScoresOf(newcomer), ScoresOf(Ask(request, trained)));
}

TEST_F(Requests, AnItemWithoutEventsIsScoredByItsTags) {
  const Resident resident = SampleFriends(kSmallTown).front();
  Dataset tables = GenerateSample(kSmallTown);
  Catalogue& catalogue = tables.catalogue;
  catalogue.Describe(catalogue.Intern("suits"),
                     {.tags = {resident.favourite_tags.front()}, .listed = true});
  catalogue.Describe(catalogue.Intern("plain"), {.listed = true});
  Request request;
  request.add_member_ids(resident.id);
  request.set_limit(1'000);
  const auto scores = ScoresOf(Ask(request, QuickModel(tables)));
  EXPECT_GT(scores.at("suits"), scores.at("plain"));
}

}  // namespace
}  // namespace potluck
