#include "core/train/gate.h"

#include <cstdint>
#include <string_view>
#include <tuple>
#include <vector>

#include "absl/strings/str_format.h"
#include "core/data/status.h"
#include "core/eval/metrics.h"
#include "core/model/names.h"

namespace potluck {
namespace {

// "Clearly worse" is by three standard errors and by a tenth, so that neither noise nor a trifle
// stops a nightly job.
constexpr double kMarginsToObject = 1.5;
constexpr double kShareToObject = 0.1;

Objection CheckAgainst(std::span<const CaseResult> own, std::span<const CaseResult> rival,
                       const std::string& rival_name) {
  if (own.size() < 2) return std::nullopt;  // One group gives no margin to judge by.
  const double theirs = Measure(Ndcg, rival, kJudgedLength).mean;
  const Estimate deficit = Advantage(rival, own);
  if (deficit.mean <= kMarginsToObject * deficit.margin ||
      deficit.mean <= kShareToObject * theirs) {
    return std::nullopt;
  }
  return absl::StrFormat("it is clearly worse than %s (NDCG@%d of %.3f against %.3f)", rival_name,
                         kJudgedLength, theirs - deficit.mean, theirs);
}

absl::StatusOr<float> VisitsKnown(const Model& model, const MemberSource& members,
                                  const TestEvent& event) {
  const std::optional<ItemIndex> item = model.catalogue.Find(event.item_id);
  if (!item) return 0;
  const std::vector<std::string_view> ids(event.member_ids.begin(), event.member_ids.end());
  POTLUCK_ASSIGN_OR_RETURN(const auto found, members.Find(ids));
  float visits = 0;
  for (const auto& member : found) {
    if (member != nullptr) visits += TotalCount(VisitsTo(member->history, *item));
  }
  return visits;
}

// Without a time to go by, the active version has seen an event if it knows of more such visits.
absl::StatusOr<std::vector<TestEvent>> UnseenBy(const ActiveModel& active,
                                                const TrainedModel& trial,
                                                std::span<const TestEvent> events) {
  std::vector<TestEvent> unseen;
  for (const TestEvent& event : events) {
    if (event.time != kNoTime && active.model.end_time != kNoTime) {
      if (event.time > active.model.end_time) unseen.push_back(event);
      continue;
    }
    POTLUCK_ASSIGN_OR_RETURN(const float theirs, VisitsKnown(active.model, active.members, event));
    POTLUCK_ASSIGN_OR_RETURN(const float ours, VisitsKnown(trial.model, trial.members, event));
    if (theirs <= ours) unseen.push_back(event);
  }
  return unseen;
}

}  // namespace

Objection CheckSize(const store::DataCounts& counts, const ActiveModel& active) {
  const store::DataCounts& before = active.model.report.counts();
  using Sizes = std::tuple<const char*, std::uint64_t, std::uint64_t>;
  for (const auto& [what, now, then] : {Sizes{"events", counts.interactions() + counts.outings(),
                                              before.interactions() + before.outings()},
                                        Sizes{"users", counts.users(), before.users()},
                                        Sizes{"items", counts.items(), before.items()}}) {
    if (2 * now < then) {
      return absl::StrFormat("its data has shrunk sharply (%d %s against the active version's %d)",
                             now, what, then);
    }
  }
  return std::nullopt;
}

Objection CheckAgainstBaselines(const Tuning& tuning) {
  for (const Showing& showing : tuning.showings) {
    const v1::Scorer scorer = showing.method.scorer;
    if (scorer != v1::SCORER_VISITS && scorer != v1::SCORER_POPULARITY) continue;
    const std::string name = "the " + ShortName(scorer) + " baseline";
    if (Objection objection =
            CheckAgainst(tuning.showings.front().results, showing.results, name)) {
      return objection;
    }
  }
  return std::nullopt;
}

absl::StatusOr<Objection> CheckAgainstActive(const Validation& validation,
                                             const TrainedModel& trial, const ActiveModel& active) {
  TestSet unseen;
  POTLUCK_ASSIGN_OR_RETURN(unseen.outings, UnseenBy(active, trial, validation.liked.outings));
  POTLUCK_ASSIGN_OR_RETURN(unseen.interactions,
                           UnseenBy(active, trial, validation.liked.interactions));
  const std::vector<TestEvent>& events =
      unseen.outings.size() >= kFewestEvents ? unseen.outings : unseen.interactions;
  if (events.size() < kFewestEvents) return Objection();
  const std::vector<TestCase> cases = Sample(CasesOf(events, unseen), kMostCases, /*seed=*/0);

  // One seen policy for both: a change of policy is the operator's wish, not a fault of the model.
  const Method method{.seen_policy = trial.model.defaults.seen_policy};
  POTLUCK_ASSIGN_OR_RETURN(const std::vector<CaseResult> own,
                           RunCases(trial.model, trial.members, cases, method, kJudgedLength));
  POTLUCK_ASSIGN_OR_RETURN(const std::vector<CaseResult> theirs,
                           RunCases(active.model, active.members, cases, method, kJudgedLength));
  return CheckAgainst(own, theirs, "the active version, on events that neither has seen");
}

}  // namespace potluck
