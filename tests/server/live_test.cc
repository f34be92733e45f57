// What the end-to-end tests cannot see of the live data: shared syncs, and fold-in's numbers.

#include <atomic>
#include <numeric>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/model/fold_in.h"
#include "core/model/fold_in_history.h"
#include "storage/events/local_store.h"
#include "storage/events/sealed_records.h"
#include "tests/storage/models/store_fixture.h"

namespace potluck {
namespace {

using testing::FloatNear;
using testing::Pointwise;

store::Change Recording(const std::string& id) {
  store::Change change;
  v1::Event& event = *change.add_recorded_events();
  event.set_event_id(id);
  event.add_user_ids("user-1");
  event.set_item_id("item-00001");
  event.set_count(1);
  return change;
}

using LiveStoreTest = StoreFixture;

TEST_F(LiveStoreTest, WritersWhoWaitTogetherShareOneSyncAndSeeEachOther) {
  constexpr int kWriters = 8;
  const auto live = LocalStore::Open(folder, folder / "events").value();
  std::atomic<int> applied = 0;
  int calls = 0;
  // Threads may happen to run one after another, but not for ever.
  for (; live->log().value()->usage().syncs == static_cast<std::uint64_t>(calls);
       calls += kWriters) {
    ASSERT_LT(calls, 8'000);
    std::vector<std::jthread> writers;
    writers.reserve(kWriters);
    for (int writer = 0; writer < kWriters; ++writer) {
      writers.emplace_back([&, writer] {
        store::Change change = Recording(absl::StrCat("round-", calls));
        change.MergeFrom(Recording(absl::StrCat("own-", calls + writer)));
        if (live->Apply(change).value().recorded[0].outcome() == v1::OUTCOME_APPLIED) ++applied;
      });
    }
  }
  EXPECT_EQ(applied, calls / kWriters);
  EXPECT_EQ(live->log().value()->VisitsOf(DigestOf("user-1"))->size(), calls + applied);
}

TEST_F(LiveStoreTest, OpeningFinishesADeletionThatACrashCutShort) {
  ASSERT_TRUE(LocalStore::Open(folder, folder / "events").value()->Apply(Recording("a")).ok());
  v1::Overrides deletion;
  deletion.add_deleted_user_digests(DigestOf("user-1"));
  ASSERT_TRUE(ReplaceFile(folder / "overrides", Sealed(deletion)).ok());
  const auto live = LocalStore::Open(folder, folder / "events").value();
  EXPECT_FALSE(live->log().value()->Find("a").value().has_value());
}

TEST(FoldInHistory, ChangesNothingWhenNothingIsNew) {
  const MadeUpModel made;
  for (std::size_t user = 0; user < made.members.ids().size(); ++user) {
    const Member& trained = made.members[static_cast<UserIndex>(user)];
    const Member folded = FoldInHistory(made.model, trained, trained.history);
    EXPECT_EQ(folded.taste, trained.taste);
    EXPECT_EQ(folded.ratings, trained.ratings);
  }
}

TEST(FoldInHistory, GivesANewcomerTheTasteOfAGuestWithTheSameLikes) {
  const MadeUpModel made;
  const Member guest = FoldIn(made.model, std::vector{ItemIndex{2}, ItemIndex{5}}, {});
  const Member newcomer = FoldInHistory(made.model, {}, guest.history);
  EXPECT_THAT(newcomer.taste, Pointwise(FloatNear(1e-5), guest.taste));
  EXPECT_EQ(newcomer.ratings, RatingTerms());  // As training leaves a user without ratings.
}

TEST(FoldInHistory, MovesALongHistoryLessThanAShortOne) {
  const MadeUpModel made(/*seed=*/1, /*items=*/200);
  const auto shift_after = [&](std::uint32_t visits) {
    Member trained{.taste = made.members[UserIndex{0}].taste};
    for (std::uint32_t item = 0; item < visits; ++item) {
      trained.history.push_back({.item = ItemIndex{item}});
    }
    History more = trained.history;
    more.push_back({.item = ItemIndex{199}});
    const Member folded = FoldInHistory(made.model, trained, more);
    return std::inner_product(folded.taste.begin(), folded.taste.end(), trained.taste.begin(), 0.0F,
                              std::plus(), [](float a, float b) { return (a - b) * (a - b); });
  };
  EXPECT_LT(shift_after(150), shift_after(2) / 10);
}

// With one rating, ridge regression has a closed form: the bias and the factors explain shares of
// the error in the ratio of 1/4 to 1/6, and leave a share of 1.
TEST(FoldInHistory, MovesAFirstRatingsPredictionAsRidgeRegressionDoes) {
  const MadeUpModel made;
  const Model& model = made.model;
  const Visit visit{.item = ItemIndex{3}, .rating = 1};
  const float expected = 3.5F + model.items.biases().Row(Ordinal(Bias::kTimeSvd))[3] +
                         model.items.biases().Row(kBiasCount + 1)[3];
  const float share = (visit.rating - expected) / (1 + 1 / 4.0F + 1 / 6.0F);
  const RatingTerms terms = FoldInHistory(model, {}, {visit}).ratings;
  const auto item = BlockOf(model, Block::kTimeSvd, model.items.factors().Row(3));
  EXPECT_NEAR(terms.bias, share / 4, 1e-4);
  EXPECT_NEAR(std::inner_product(item.begin(), item.end(), terms.factors.begin(), 0.0F), share / 6,
              1e-4);
}

}  // namespace
}  // namespace potluck
