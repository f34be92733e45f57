#include <chrono>
#include <fstream>
#include <thread>
#include <vector>

#include "tests/storage/models/store_fixture.h"

namespace potluck {
namespace {

namespace fs = std::filesystem;
using absl::StatusCode;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

constexpr PruneOptions kRuthless{.keep = 0, .grace = {}};

class Upkeep : public StoreFixture {
 protected:
  Activation Train() const { return store.Promote(Publish()).value(); }
  void Train(int times) const {
    while (times-- > 0) ASSERT_EQ(Train(), Activation::kDone);
  }
  std::uint64_t Active() const { return store.ActiveVersion().value().value(); }
};

TEST_F(Upkeep, ARollbackHoldsUntilItIsReleased) {
  Train(2);
  ASSERT_TRUE(store.Activate(1).ok());
  ASSERT_TRUE(store.Activate(1).ok());
  EXPECT_EQ(Train(), Activation::kHeld);
  EXPECT_EQ(Active(), 1);
  ASSERT_TRUE(store.Release().ok());
  EXPECT_EQ(Active(), 1);
  EXPECT_EQ(Train(), Activation::kDone);
  EXPECT_EQ(Active(), 4);
}

TEST_F(Upkeep, OnlyTheNewestVersionEndsAHoldByBeingActivated) {
  Train(3);
  for (const std::uint64_t version : {1, 2, 3}) {
    ASSERT_TRUE(store.Activate(version).ok());
    EXPECT_EQ(store.marks().ReadActive()->held, version < 3) << version;
  }
}

TEST_F(Upkeep, ASlowerTrainerDoesNotUndoAFasterOne) {
  const std::uint64_t slower = Publish();
  Train(1);
  EXPECT_EQ(store.Promote(slower).value(), Activation::kOvertaken);
  EXPECT_EQ(Active(), 2);
}

TEST_F(Upkeep, TrainingMendsAnActiveFileThatLeadsNowhere) {
  Train(1);
  for (const char* text : {"", "rubbish", "000099"}) {
    std::ofstream(models / "ACTIVE") << text;
    EXPECT_EQ(Train(), Activation::kDone) << text;
  }
}

TEST_F(Upkeep, TrainersThatPublishActivateAndPruneAtOnceLeaveTheNewestActive) {
  {
    std::vector<std::jthread> trainers(4);
    for (std::jthread& trainer : trainers) {
      trainer = std::jthread([this] {
        for (int run = 0; run < 3; ++run) {
          EXPECT_NE(Train(), Activation::kHeld);
          EXPECT_TRUE(store.Prune({.keep = 1}).ok());
        }
      });
    }
  }
  EXPECT_EQ(Active(), 12);
  const std::vector<std::uint64_t> versions = store.List().value();
  EXPECT_EQ(versions.size(), 12);
  for (const std::uint64_t version : versions) EXPECT_TRUE(store.Open(version).ok());
}

TEST_F(Upkeep, LabelsAreSetMovedAndRemoved) {
  Train(2);
  ASSERT_TRUE(store.Label("a", 2).ok() && store.Label("b", 2).ok() && store.Label("a", 1).ok());
  EXPECT_EQ(store.OpenActive("a")->model.version, 1);
  ASSERT_TRUE(store.Label("a", std::nullopt).ok());
  EXPECT_THAT(store.marks().ReadLabels().value(), ElementsAre(Pair("b", 2)));
  EXPECT_THAT(store.OpenActive("a").status(), FailsWith(StatusCode::kNotFound, "labelled a"));
  EXPECT_THAT(store.Label("c", 3), FailsWith(StatusCode::kNotFound, "000003"));
  EXPECT_THAT(store.Label("x\n1 y", 1), FailsWith(StatusCode::kInvalidArgument, "label"));
}

TEST_F(Upkeep, PruningSparesTheActiveTheLabelledTheLastGoodAndTheNewest) {
  Train(5);
  for (int rejected = 0; rejected < 2; ++rejected) Publish();
  ASSERT_TRUE(store.Label("b", 2).ok());
  EXPECT_THAT(store.Prune({.keep = 1, .grace = {}}).value(), ElementsAre(1, 3, 6));
  EXPECT_THAT(store.Prune(kRuthless).value(), ElementsAre(7));
  EXPECT_THAT(store.List().value(), ElementsAre(2, 4, 5));
  EXPECT_EQ(Publish(), 8);
}

TEST_F(Upkeep, TheGracePeriodStartsWhenAVersionIsLastWanted) {
  Train(4);
  ASSERT_TRUE(store.Label("b", 1).ok());
  for (const char* name : {"000001", "000002"}) {
    fs::last_write_time(models / name, fs::file_time_type::clock::now() - std::chrono::days(1));
  }
  ASSERT_TRUE(store.Label("b", std::nullopt).ok());
  EXPECT_THAT(store.Prune({.keep = 0}).value(), ElementsAre(2));
}

TEST_F(Upkeep, NothingIsPrunedWhileItIsUnclearWhatIsWanted) {
  Train(3);
  std::ofstream(models / "LABELS") << "rubbish";
  EXPECT_THAT(store.Prune(kRuthless).status(), FailsWith(StatusCode::kDataLoss, "LABELS"));
  EXPECT_THAT(store.List().value(), ElementsAre(1, 2, 3));
}

TEST_F(Upkeep, AnOpenVersionOutlivesItsPruning) {
  Train(3);
  const ModelVersion first = store.Open(1).value();
  ASSERT_THAT(store.Prune(kRuthless).value(), ElementsAre(1));
  EXPECT_NE(first.members->Find(std::vector<std::string_view>{"user-3"}).value()[0], nullptr);
}

TEST_F(Upkeep, RejectedAndRolledBackVersionsAreNoFallbacks) {
  Publish();
  EXPECT_THAT(store.Fallbacks().value(), IsEmpty());
  Train(2);
  EXPECT_THAT(store.Fallbacks().value(), ElementsAre(3, 2));
  ASSERT_TRUE(store.Activate(2).ok());
  EXPECT_THAT(store.Fallbacks().value(), ElementsAre(2));
}

}  // namespace
}  // namespace potluck
