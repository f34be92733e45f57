#include "server/served_models.h"

#include <prometheus/text_serializer.h>

#include <fstream>
#include <memory>

#include "server/version_metrics.h"
#include "tests/storage/models/store_fixture.h"

namespace potluck {
namespace {

namespace fs = std::filesystem;
using absl::StatusCode;
using testing::HasSubstr;

VersionView AsItIs(ModelVersion version) {
  return [handle = std::make_shared<const ModelVersion>(std::move(version))] { return handle; };
}

class Swapping : public StoreFixture {
 protected:
  void Train() const { ASSERT_EQ(store.Promote(Publish()).value(), Activation::kDone); }

  void Step(std::chrono::milliseconds later = std::chrono::milliseconds(1)) {
    served.Refresh(now += later);
  }

  std::uint64_t Serves(const VersionChoice& choice = {}) const {
    return served.For(choice).value()->model.version;
  }

  std::string Scrape() const {
    return prometheus::TextSerializer().Serialize(VersionMetrics(served));
  }

  SteadyTime now;
  ServedModels served{store, AsItIs};
};

TEST_F(Swapping, AnEmptyStoreIsUnavailableUntilAVersionIsActivated) {
  Step();
  EXPECT_THAT(served.Active().status(), FailsWith(StatusCode::kUnavailable, "no model"));
  Publish();
  Step();
  EXPECT_THAT(Scrape(), HasSubstr("\npotluck_model_ready 0"));
  Train();
  Step();
  EXPECT_EQ(Serves(), 2);
}

TEST_F(Swapping, AHalfCopiedVersionIsRefusedAndTakenOnceItIsWhole) {
  Train();
  Step();
  Train();
  fs::rename(models / "000002" / "CURRENT", folder / "CURRENT");
  Step();
  Step();
  EXPECT_EQ(Serves(), 1);
  EXPECT_THAT(Scrape(), HasSubstr("\npotluck_model_refused 1"));
  EXPECT_EQ(served.loader().refusals().failed_loads, 1);
  Step(std::chrono::seconds(2));
  EXPECT_EQ(served.loader().refusals().failed_loads, 2);

  fs::rename(folder / "CURRENT", models / "000002" / "CURRENT");
  Step();
  EXPECT_EQ(Serves(), 2);
  EXPECT_THAT(Scrape(), HasSubstr("\npotluck_model_refused 0"));
}

TEST_F(Swapping, AServerThatStartsOnADamagedVersionTakesTheLastGoodOne) {
  Train();
  Publish();  // Failed validation.
  Train();
  fs::remove(models / "000003" / "CURRENT");
  Step();
  EXPECT_EQ(Serves(), 1);
}

TEST_F(Swapping, GarbledMarksChangeNothing) {
  Train();
  ASSERT_TRUE(store.Label("b", 1).ok());
  Step();
  for (const char* name : {"ACTIVE", "LABELS"}) std::ofstream(models / name) << "rubbish";
  Step();
  EXPECT_EQ(Serves(), 1);
  EXPECT_EQ(Serves({.label = "b"}), 1);
  EXPECT_THAT(Scrape(), HasSubstr("\npotluck_model_refused 2"));
}

TEST_F(Swapping, LabelsComeAndGoAndShareWhatIsLoaded) {
  Train();
  ASSERT_TRUE(store.Label("same", 1).ok() && store.Label("b", Publish()).ok());
  Step();
  EXPECT_EQ(served.For({.label = "same"}).value(), served.Active().value());
  EXPECT_THAT(Scrape(), HasSubstr("\npotluck_model_version{model=\"b\"} 2"));
  ASSERT_TRUE(store.Label("b", std::nullopt).ok());
  Step();
  EXPECT_THAT(served.For({.label = "b"}).status(), FailsWith(StatusCode::kNotFound, "label"));
  EXPECT_THAT(Scrape(), testing::Not(HasSubstr("model=\"b\"")));
  EXPECT_EQ(Serves({.pinned = 2}), 2);
}

TEST_F(Swapping, AReplacedVersionServesItsPagesAndIsThenFreedOffTheRequestPath) {
  Train();
  Step();
  VersionHandle request = served.Active().value();
  const std::weak_ptr<const ModelVersion> first = request;
  Train();
  Step();
  EXPECT_EQ(Serves({.pinned = 1}), 1);
  Step(kPagingGrace + std::chrono::seconds(1));
  EXPECT_THAT(served.For({.pinned = 1}).status(),
              FailsWith(StatusCode::kFailedPrecondition, "first page"));
  request = nullptr;
  EXPECT_FALSE(first.expired());
  Step();
  EXPECT_TRUE(first.expired());
}

TEST_F(Swapping, AStoreThatIsMadeAfreshIsTakenUpThoughItsNumbersRepeat) {
  Train();
  Step();
  fs::remove_all(models);
  Step();
  EXPECT_EQ(served.Active().value()->model.catalogue.size(), 30);
  made = MadeUpModel(2, 40);
  Train();
  Step();
  EXPECT_EQ(served.Active().value()->model.catalogue.size(), 40);
}

}  // namespace
}  // namespace potluck
