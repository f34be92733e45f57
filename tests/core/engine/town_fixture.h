// Asks a trained town for lists.

#pragma once

#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

#include "core/engine/recommend.h"
#include "tests/core/small_town.h"

namespace potluck {

class TownTest : public testing::Test {
 protected:
  using Request = v1::RecommendForGroupRequest;
  using Response = v1::RecommendForGroupResponse;

  static const TrainedModel& town() {
    static const TrainedModel trained = QuickModel(GenerateSample(kSmallTown));
    return trained;
  }

  // For four friends, and long enough to hold the whole catalogue.
  static Request FriendsRequest() {
    Request request;
    for (const Resident& resident : SampleFriends(kSmallTown)) request.add_member_ids(resident.id);
    request.set_limit(1'000);
    return request;
  }

  static Response Ask(const Request& request, const TrainedModel& trained = town()) {
    absl::StatusOr<Response> response = Recommend(trained.model, trained.members, request);
    EXPECT_TRUE(response.ok()) << response.status();
    return response.value_or(Response());
  }

  static std::vector<std::string> ItemsOf(const Response& response) {
    std::vector<std::string> ids;
    for (const v1::RecommendedItem& item : response.items()) ids.push_back(item.item_id());
    return ids;
  }

  static std::map<std::string, float> ScoresOf(const Response& response) {
    std::map<std::string, float> scores;
    for (const v1::RecommendedItem& item : response.items()) scores[item.item_id()] = item.score();
    return scores;
  }

  static const std::vector<std::string>& TagsOf(const std::string& item_id) {
    const Catalogue& catalogue = town().model.catalogue;
    return catalogue.tags(*catalogue.Find(item_id));
  }
};

}  // namespace potluck
