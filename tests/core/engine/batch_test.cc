#include "core/engine/batch.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <memory>

#include "absl/strings/str_cat.h"
#include "core/data/random.h"
#include "core/engine/recommend.h"
#include "tests/storage/models/made_up_model.h"

namespace potluck {
namespace {

using Request = v1::RecommendForGroupRequest;
using absl::StatusCode;

class Batches : public testing::Test {
 protected:
  Request& AddGroup() {
    Request& request = *batch.add_requests();
    for (std::size_t left = 1 + random.Below(4); left > 0; --left) {
      request.add_member_ids(absl::StrCat("user-", random.Below(14)));
    }
    return request;
  }

  absl::StatusOr<v1::BatchRecommendForGroupsResponse> Answer(Deadline deadline = kNoDeadline) {
    const auto find = [this](const VersionChoice& choice) -> absl::StatusOr<FoundModel> {
      ++lookups;
      if (choice.label == "gone") return absl::NotFoundError("no such label");
      const auto& made = choice.label.empty() ? active : labelled;
      return FoundModel{{made, &made->model}, &made->members};
    };
    return RecommendBatch(find, batch, deadline);
  }

  const std::shared_ptr<MadeUpModel> active = std::make_shared<MadeUpModel>(1, 1000);
  const std::shared_ptr<MadeUpModel> labelled = std::make_shared<MadeUpModel>(2, 300);
  Random random{1};
  v1::BatchRecommendForGroupsRequest batch;
  int lookups = 0;
};

TEST_F(Batches, EachResultIsWhatASingleRequestGetsFailuresIncluded) {
  for (int group = 0; group < 300; ++group) {
    Request& request = AddGroup();
    request.set_scorer(static_cast<v1::Scorer>(random.Below(v1::Scorer_ARRAYSIZE)));
    request.set_aggregation(static_cast<v1::Aggregation>(random.Below(v1::Aggregation_ARRAYSIZE)));
    request.set_limit(static_cast<int>(random.Below(12)) - 1);
    request.set_explain(random.Below(5) == 0);
    if (random.Below(4) == 0) request.set_model("b");
  }
  const auto response = Answer().value();
  ASSERT_EQ(response.results_size(), 300);
  EXPECT_EQ(lookups, 2);
  int failures = 0;
  for (int group = 0; group < 300; ++group) {
    const MadeUpModel& made = batch.requests(group).model().empty() ? *active : *labelled;
    const auto single = Recommend(made.model, made.members, batch.requests(group));
    const v1::GroupResult& result = response.results(group);
    EXPECT_EQ(absl::Status(static_cast<StatusCode>(result.code()), result.error()),
              single.status());
    ASSERT_EQ(result.has_response(), single.ok());
    if (single.ok()) {
      EXPECT_EQ(result.response().DebugString(), single->DebugString());
    }
    failures += single.ok() ? 0 : 1;
  }
  EXPECT_THAT(failures, testing::AllOf(testing::Gt(10), testing::Lt(150)));
}

TEST_F(Batches, AnUnknownLabelOrABadTokenFailsOnlyItsGroup) {
  AddGroup().set_model("gone");
  AddGroup().set_page_token("?");
  AddGroup();
  const auto response = Answer().value();
  EXPECT_EQ(response.results(0).code(), static_cast<int>(StatusCode::kNotFound));
  EXPECT_EQ(response.results(1).code(), static_cast<int>(StatusCode::kInvalidArgument));
  EXPECT_EQ(response.results(2).response().items_size(), 10);
}

TEST_F(Batches, GroupsPastTheLimitOnWorkAreSentBack) {
  for (int group = 0; group < 202; ++group) AddGroup().set_limit(500);
  const auto response = Answer().value();
  EXPECT_EQ(response.results(199).response().items_size(), 500);
  EXPECT_EQ(response.results(200).code(), static_cast<int>(StatusCode::kResourceExhausted));
  EXPECT_EQ(response.results(201).code(), static_cast<int>(StatusCode::kResourceExhausted));
}

TEST_F(Batches, TooManyGroupsOrTooLittleTimeFailTheWhole) {
  AddGroup();
  EXPECT_EQ(Answer(Deadline()).status().code(), StatusCode::kDeadlineExceeded);
  while (batch.requests_size() <= kMaxBatchGroups) AddGroup();
  EXPECT_EQ(Answer().status().code(), StatusCode::kInvalidArgument);
}

}  // namespace
}  // namespace potluck
