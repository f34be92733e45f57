#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "core/engine/recommend.h"
#include "tests/storage/models/made_up_model.h"

namespace potluck {
namespace {

using Request = v1::RecommendForGroupRequest;
using Ids = std::vector<std::string>;
using testing::HasSubstr;
using testing::UnorderedElementsAreArray;

class Paging : public testing::Test {
 protected:
  Paging() {
    for (const char* id : {"user-1", "user-2", "user-3"}) request.add_member_ids(id);
    request.set_seen_policy(v1::SEEN_POLICY_KEEP);
  }

  v1::RecommendForGroupResponse Ask() const {
    return Recommend(made.model, made.members, request).value();
  }

  Ids AllPages(int limit, const std::function<void(const Ids&)>& between = nullptr) {
    request.set_limit(limit);
    Ids ids;
    do {
      const v1::RecommendForGroupResponse page = Ask();
      EXPECT_FALSE(page.items().empty());
      for (const v1::RecommendedItem& item : page.items()) ids.push_back(item.item_id());
      request.set_page_token(page.next_page_token());
      if (between) between(ids);
    } while (!request.page_token().empty());
    return ids;
  }

  static constexpr std::size_t kItems = 200;
  MadeUpModel made{1, kItems};
  Request request;
};

TEST_F(Paging, PagesAreSlicesOfOneLongListEvenWhereScoresTie) {
  for (const v1::Scorer scorer : {v1::SCORER_BLEND, v1::SCORER_VISITS}) {
    for (const auto aggregation : {v1::AGGREGATION_ACTIVITY, v1::AGGREGATION_LEAST_MISERY}) {
      request.set_scorer(scorer);
      request.set_aggregation(aggregation);
      const Ids whole = AllPages(1000);
      for (const int limit : {1, 7, static_cast<int>(whole.size())}) {
        EXPECT_EQ(AllPages(limit), whole) << scorer << ' ' << aggregation << ' ' << limit;
      }
    }
  }
}

TEST_F(Paging, FairPagesShowEachItemOnce) {
  const Ids whole = AllPages(1000);
  request.set_aggregation(v1::AGGREGATION_FAIR);
  EXPECT_THAT(AllPages(9), UnorderedElementsAreArray(whole));
}

TEST_F(Paging, NothingRepeatsOrIsSkippedWhenTheMembersChangeBetweenPages) {
  const Ids whole = AllPages(1000);
  const auto reorder = [&](const Ids& shown) {
    made.members = MadeUpModel(shown.size(), kItems).members;
  };
  const Ids paged = AllPages(13, reorder);
  EXPECT_NE(paged, whole);
  EXPECT_THAT(paged, UnorderedElementsAreArray(whole));
}

TEST_F(Paging, ATokenPinsTheTime) {
  const v1::RecommendForGroupResponse first = Ask();
  made.model.end_time += 100 * kSecondsPerDay;
  ASSERT_NE(Ask().time().seconds(), first.time().seconds());
  request.set_page_token(first.next_page_token());
  EXPECT_EQ(Ask().time().seconds(), first.time().seconds());
}

TEST_F(Paging, ATokenServesItsOwnGroupInAnyOrderAndNoOther) {
  request.set_page_token(Ask().next_page_token());
  const std::string second = Ask().items(0).item_id();
  request.mutable_member_ids()->SwapElements(0, 2);
  request.add_member_ids("user-1");
  EXPECT_EQ(Ask().items(0).item_id(), second);

  std::vector<Request> wrong(4, request);
  wrong[0].add_member_ids("user-4");
  wrong[1].set_scorer(v1::SCORER_ALS);
  wrong[2].set_page_token("rubbish!");
  wrong[3].mutable_page_token()->at(12) ^= 1;
  for (const Request& one : wrong) {
    const absl::Status status = Recommend(made.model, made.members, one).status();
    EXPECT_EQ(status.code(), absl::StatusCode::kInvalidArgument);
    EXPECT_THAT(std::string(status.message()), HasSubstr("page_token"));
  }
}

}  // namespace
}  // namespace potluck
