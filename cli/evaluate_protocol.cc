#include "cli/evaluate_protocol.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/time.h"
#include "cli/table_flags.h"
#include "core/data/split.h"
#include "core/data/status.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

constexpr float kDefaultTestShare = 0.2F;
constexpr std::size_t kDefaultGroupSize = 4;
constexpr std::size_t kRandomGroups = 2'000;

std::string InWords(Time time) {
  return absl::FormatTime("%E4Y-%m-%d %H:%M UTC", absl::FromUnixSeconds(time), absl::UTCTimeZone());
}

absl::StatusOr<Split> SplitBy(const std::string& way, const Dataset& data, double share,
                              std::uint64_t seed) {
  if (way.empty()) return SplitAsSuits(data, share, seed);
  if (way == "random") return SplitAtRandom(data, share, seed);
  const Time cut = TimeCut(data, share);
  if (cut == kNoTime) return WrongCall("--split time needs events with different timestamps");
  return SplitAtTime(data, cut);
}

// Groups of strangers to the model would all get the same list.
absl::StatusOr<TestSet> OnlyKnownUsers(const TestSet& test, const MemberSource& members) {
  TestSet known;
  for (const std::vector<TestEvent>* events : {&test.interactions, &test.outings}) {
    for (const TestEvent& event : *events) {
      const std::vector<std::string_view> ids(event.member_ids.begin(), event.member_ids.end());
      POTLUCK_ASSIGN_OR_RETURN(const auto found, members.Find(ids));
      for (std::size_t index = 0; index < ids.size(); ++index) {
        if (found[index] == nullptr) continue;
        known.interactions.push_back({{event.member_ids[index]}, event.item_id});
      }
    }
  }
  return known;
}

bool HasNegatives(const TestEvent& event) { return !event.negative_ids.empty(); }

}  // namespace

void AddProtocolFlags(Command& command, ProtocolFlags& flags) {
  command.Option("--test", flags.test, "A folder of held-out tables (default: DATA/test, if any)")
      .Named("DIR");
  command
      .Option("--split", flags.split,
              "How to hold events out of DATA instead (default: by time, if that suits the data)")
      .OneOf({"time", "random"})
      .Excludes("--test")
      .Excludes("--store");
  command.Option("--test-share", flags.test_share, "The share that a split holds out (default 0.2)")
      .InRange(0.001, 0.9)
      .Excludes("--test")
      .Excludes("--store")
      .Named("SHARE");
  command.Option("--test-groups", flags.test_groups, "Ask for the groups in this groups table")
      .Named("FILE");
  command
      .Option("--group-size", flags.group_size,
              "Ask for random groups of this size (default: real groups, or else 4)")
      .InRange(1, 1000)
      .Excludes("--test-groups")
      .Named("N");
  command
      .Option("--hit-from", flags.hit_from,
              "The lowest held-out rating that is a right answer (default: the model's liked-from)")
      .InRange(-1e9, 1e9)
      .Named("RATING");
  command.Flag("--whole-catalogue", flags.whole_catalogue,
               "Rank against every item, even where the test tables list negatives");
}

absl::StatusOr<Dataset> Protocol::HoldOut() {
  POTLUCK_ASSIGN_OR_RETURN(Dataset data, ReadTablesAloud(tables_));
  const std::string folder = TestFolder();
  POTLUCK_RETURN_IF_ERROR(ReadTestFiles(folder));
  if (!folder.empty()) return data;

  data = Canonical(std::move(data));
  const float share = flags_.test_share.value_or(kDefaultTestShare);
  POTLUCK_ASSIGN_OR_RETURN(Split split, SplitBy(flags_.split, data, share, seed_));
  held_out_ = ToTestSet(data, split.held_out);
  sentences_.push_back(
      split.cut == kNoTime
          ? absl::StrFormat("Held out: %.3g%% of the events, at random.", 100 * share)
          : absl::StrCat("Held out: every event from ", InWords(split.cut), " on."));
  return std::move(split.train);
}

absl::Status Protocol::HoldOutFrom(const Model& model) {
  const std::string folder = TestFolder();
  POTLUCK_RETURN_IF_ERROR(ReadTestFiles(folder));
  if (!folder.empty()) return absl::OkStatus();

  POTLUCK_ASSIGN_OR_RETURN(Dataset data, ReadTablesAloud(tables_));
  data = Canonical(std::move(data));
  if (model.end_time != kNoTime) {
    held_out_ = ToTestSet(data, SplitAtTime(data, model.end_time + 1).held_out);
  }
  if (held_out_.interactions.empty() && held_out_.outings.empty()) {
    return absl::FailedPreconditionError(
        "no event is dated after the stored model's data, so it may have seen them all; pass "
        "--test DIR, or leave out --store to train without some");
  }
  sentences_.push_back(absl::StrCat("Held out: every event after the model's data, which ends at ",
                                    InWords(model.end_time), "."));
  return absl::OkStatus();
}

absl::StatusOr<std::vector<TestCase>> Protocol::Cases(const Model& model,
                                                      const MemberSource& members) {
  const float hit_from = flags_.hit_from.value_or(model.liked_from);
  POTLUCK_ASSIGN_OR_RETURN(std::vector<TestCase> cases,
                           CasesAmong(OnlyLiked(held_out_, hit_from), members));
  if (cases.empty()) {
    return absl::FailedPreconditionError(
        "nothing to test on: no held-out event is liked by a member of any group; hold out more, "
        "or check that the ids match");
  }
  if (model.timeline) {
    sentences_.push_back(absl::StrCat("A rating is a right answer from ", hit_from, " up."));
  }
  sentences_.emplace_back(cases.front().negative_ids.empty()
                              ? "Items are ranked against the whole catalogue."
                              : "Each item is ranked against its listed negatives.");
  return cases;
}

std::string Protocol::TestFolder() const {
  if (!flags_.test.empty() || !flags_.split.empty() || flags_.test_share || tables_.data.empty()) {
    return flags_.test;
  }
  const std::filesystem::path usual = std::filesystem::path(tables_.data) / "test";
  std::error_code absent;
  return std::filesystem::is_directory(usual, absent) ? usual.string() : "";
}

absl::Status Protocol::ReadTestFiles(const std::string& folder) {
  if (!flags_.test_groups.empty()) {
    TableOptions options = tables_;
    options.groups = flags_.test_groups;
    POTLUCK_ASSIGN_OR_RETURN(std::vector<NamedGroup> groups, ReadGroupsAloud(options));
    for (NamedGroup& group : groups) given_groups_.push_back(std::move(group.member_ids));
  }
  if (folder.empty()) return absl::OkStatus();
  POTLUCK_ASSIGN_OR_RETURN(held_out_, ReadTestSet(tables_, folder));
  if (flags_.whole_catalogue) {
    for (TestEvent& event : held_out_.interactions) event.negative_ids.clear();
    for (TestEvent& event : held_out_.outings) event.negative_ids.clear();
  }
  sentences_.push_back(absl::StrCat("Held out: the tables in ", Printable(folder), "."));
  return absl::OkStatus();
}

absl::StatusOr<std::vector<TestCase>> Protocol::CasesAmong(const TestSet& liked,
                                                           const MemberSource& members) {
  constexpr const char* kAnyMember = "; what any member went on to like is a right answer.";
  if (!given_groups_.empty()) {
    sentences_.push_back(
        absl::StrCat("Groups: those in ", Printable(flags_.test_groups), kAnyMember));
    return CasesForGroups(given_groups_, liked);
  }
  if (!flags_.group_size && !liked.outings.empty()) {
    sentences_.emplace_back("Groups: those of the held-out outings.");
    return CasesOf(liked.outings, liked);
  }
  if (!flags_.group_size && std::ranges::any_of(liked.interactions, HasNegatives)) {
    sentences_.emplace_back("Groups: each user alone.");
    return CasesOf(liked.interactions, liked);
  }
  const std::size_t size = flags_.group_size.value_or(kDefaultGroupSize);
  POTLUCK_ASSIGN_OR_RETURN(const TestSet known, OnlyKnownUsers(liked, members));
  sentences_.push_back(
      absl::StrCat("Groups: ", Counted(size, "known user"), " at random", kAnyMember));
  return CasesForGroups(RandomGroups(known, size, kRandomGroups, seed_), known);
}

}  // namespace potluck
