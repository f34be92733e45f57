#include "storage/models/model_store.h"

#include <array>
#include <bit>
#include <fstream>
#include <future>
#include <limits>
#include <tuple>
#include <vector>

#include "storage/models/durable_files.h"
#include "storage/models/stored_members.h"
#include "tests/storage/models/store_fixture.h"

namespace potluck {
namespace {

namespace fs = std::filesystem;
using absl::StatusCode;
using testing::ElementsAre;
using testing::IsNull;
using testing::NotNull;
using testing::UnorderedElementsAre;
using Store = StoreFixture;

constexpr float kInfinity = std::numeric_limits<float>::infinity();

auto FieldsOf(const Member& member) {
  std::vector<std::tuple<Time, ItemIndex, std::uint32_t, std::uint32_t, Party>> visits;
  visits.reserve(member.history.size());
  for (const auto& [time, item, rating, count, party, event] : member.history) {
    visits.emplace_back(time, item, std::bit_cast<std::uint32_t>(rating), count, party);
  }
  return std::tuple(member.taste, member.ratings, visits, member.similar_items);
}

void ExpectSameMembers(const MemberTable& expected, const MemberSource& actual) {
  std::vector<std::string_view> ids;
  ids.reserve(expected.ids().size());
  for (std::size_t user = 0; user < expected.ids().size(); ++user) {
    ids.emplace_back(expected.ids()[static_cast<UserIndex>(user)]);
  }
  const auto found = actual.Find(ids).value();
  for (std::size_t user = 0; user < ids.size(); ++user) {
    ASSERT_THAT(found[user], NotNull()) << ids[user];
    EXPECT_TRUE(FieldsOf(*found[user]) == FieldsOf(expected[static_cast<UserIndex>(user)]));
  }
}

auto NumbersOf(const Model& model) {
  const auto widths = model.items.block_widths();
  return std::tuple(model.items.factors(), std::vector(widths.begin(), widths.end()),
                    model.items.biases(), model.attention, model.timeline, model.taste_maps,
                    model.blend, model.defaults.aggregation, model.defaults.seen_policy,
                    model.liked_from, model.end_time);
}

void ExpectSameModel(const Model& expected, const Model& actual) {
  EXPECT_TRUE(NumbersOf(actual) == NumbersOf(expected));
  EXPECT_EQ(actual.report.DebugString(), expected.report.DebugString());
  ASSERT_EQ(actual.catalogue.size(), expected.catalogue.size());
  for (std::size_t index = 0; index < expected.catalogue.size(); ++index) {
    const auto item = static_cast<ItemIndex>(index);
    ASSERT_EQ(actual.catalogue.id(item), expected.catalogue.id(item));
    ASSERT_TRUE(actual.catalogue.DetailsOf(item) == expected.catalogue.DetailsOf(item));
  }
  EXPECT_EQ(actual.index.ItemsTagged("food").size(), expected.catalogue.size());
}

TEST_F(Store, ReturnsEveryPartAsItWasPublished) {
  for (const std::size_t items : {1, 30, 4096, 10'000}) {  // Up to several chunks.
    made = MadeUpModel(/*seed=*/items, items, /*users=*/40);
    const std::uint64_t version = Publish();
    const ModelVersion opened = store.Open(version).value();
    EXPECT_EQ(opened.model.version, version);
    EXPECT_GT(opened.creation_time, 0);
    ExpectSameModel(made.model, opened.model);
    ExpectSameMembers(made.members, *opened.members);
  }
}

TEST_F(Store, KeepsAbsentPartsAbsent) {
  made.model.items = ItemMatrix(Matrix(30, 0), {0, 0, 0}, Matrix(kBiasCount, 30));
  made.model.attention.reset();
  made.model.timeline.reset();
  made.model.taste_maps.assign(kBlockCount, TasteMap());
  made.model.blend = {};
  made.model.end_time = kNoTime;
  made.members = MemberTable();
  made.members.Put("newcomer", Member());
  const ModelVersion opened = store.Open(Publish()).value();
  ExpectSameModel(made.model, opened.model);
  ExpectSameMembers(made.members, *opened.members);
}

TEST_F(Store, FindsCachedUncachedAndUnknownMembersInOneLookup) {
  const ModelVersion opened = store.Open(Publish()).value();
  const auto cached = opened.members->Find(std::array<std::string_view, 1>{"user-3"}).value()[0];
  const std::array<std::string_view, 5> ids = {"nobody", "user-3", "user-11", "", "user-11"};
  EXPECT_THAT(opened.members->Find(ids).value(),
              ElementsAre(IsNull(), cached, NotNull(), IsNull(), NotNull()));
}

TEST_F(Store, HoldsNoMemberBeyondTheSizeOfItsCache) {
  Publish();
  const auto members = StoredMembers(RecordReader::Open(models / "000001").value(),
                                     MemberShapeOf(made.model), /*cache_bytes=*/1);
  ExpectSameMembers(made.members, *members);
  EXPECT_EQ(members->Find(std::array<std::string_view, 1>{"user-3"}).value()[0].use_count(), 1);
}

TEST_F(Store, ServesOnlyWhatWasActivated) {
  Publish();
  EXPECT_EQ(store.ActiveVersion().value(), std::nullopt);
  ASSERT_EQ(store.Activate(1), absl::OkStatus());
  Publish();
  EXPECT_EQ(store.OpenActive().value().model.version, 1);
  EXPECT_THAT(store.Activate(3), FailsWith(StatusCode::kNotFound, "000003"));
  ASSERT_EQ(store.Activate(2), absl::OkStatus());
  EXPECT_EQ(store.OpenActive().value().model.version, 2);
}

TEST_F(Store, NeverReusesANumber) {
  Publish();
  fs::remove_all(models / "000001");
  EXPECT_EQ(Publish(), 2);
  fs::copy(models / "000002", models / "000041");
  EXPECT_EQ(Publish(), 42);
}

TEST_F(Store, GivesSimultaneousTrainersAVersionEach) {
  std::array<std::future<std::uint64_t>, 4> trainers;
  for (auto& trainer : trainers)
    trainer = std::async(std::launch::async, [&] { return Publish(); });
  std::vector<std::uint64_t> versions;
  for (auto& trainer : trainers) {
    versions.push_back(trainer.get());
    ExpectSameModel(made.model, store.Open(versions.back()).value().model);
  }
  EXPECT_THAT(versions, UnorderedElementsAre(1, 2, 3, 4));
}

TEST_F(Store, SweepsTheDraftsOfDeadTrainersOnly) {
  fs::create_directories(models / ".draft-1");
  fs::create_directories(models / ".draft-7");
  std::ofstream(models / ".draft-7" / "records.new") << "half";
  const FolderLock living_trainer = FolderLock::Wait(models / ".draft-1").value();
  Publish();
  EXPECT_THAT(NamesIn(models).value(), UnorderedElementsAre(".draft-1", "000001", "LAST"));
}

TEST_F(Store, RefusesANonFiniteValueAnywhere) {
  Member member;
  const auto expect_refusal = [&](float& value, const char* part) {
    for (const float poison : {kInfinity, -kInfinity, kNoRating}) {
      if (&value == &member.history[0].rating && !IsRated(poison)) continue;
      const float healthy = std::exchange(value, poison);
      made.members.Put("user-0", member);
      EXPECT_THAT(
          store.Publish(made.model, made.members).status(),
          FailsWith(StatusCode::kInvalidArgument, std::string("non-finite value in ") + part));
      value = healthy;
    }
  };
  member = {.taste = made.members[UserIndex{0}].taste, .history = {{}}, .similar_items = {{}}};
  expect_refusal(made.model.attention->parameters.back(), "the attention");
  expect_refusal(made.model.timeline->mean_rating, "the rating timeline");
  expect_refusal(made.model.taste_maps[1].map.values()[3], "the taste maps");
  expect_refusal(made.model.blend[0], "the blend");
  expect_refusal(member.taste[4], "a user's taste");
  expect_refusal(member.ratings.bias, "a user's rating terms");
  expect_refusal(member.history[0].rating, "a user's history");
  expect_refusal(member.similar_items[0].strength, "a user's leads");
  EXPECT_TRUE(fs::is_empty(folder));
}

TEST_F(Store, CreatesNothingWhenOnlyAsked) {
  EXPECT_THAT(store.OpenActive().status(), FailsWith(StatusCode::kNotFound, "no active model"));
  EXPECT_EQ(store.Open(1).status().code(), StatusCode::kNotFound);
  EXPECT_EQ(store.Activate(1).code(), StatusCode::kNotFound);
  EXPECT_EQ(store.CheckWritable(), absl::OkStatus());
  EXPECT_TRUE(fs::is_empty(folder));
}

TEST_F(Store, KnowsEarlyThatItCannotBeWritten) {
  std::ofstream(folder / "store") << "a file, not a folder";
  EXPECT_THAT(store.CheckWritable(), FailsWith(StatusCode::kFailedPrecondition, "Not a directory"));
  EXPECT_FALSE(store.Publish(made.model, made.members).ok());
}

TEST_F(Store, KeepsAnOpenVersionReadableAfterItsFolderIsRemoved) {
  const ModelVersion opened = store.Open(Publish()).value();
  fs::remove_all(models);
  ExpectSameMembers(made.members, *opened.members);
}

}  // namespace
}  // namespace potluck
