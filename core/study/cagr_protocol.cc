#include "core/study/cagr_protocol.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <utility>

#include "core/data/derive_outings.h"
#include "core/data/parallel.h"
#include "core/data/split.h"
#include "core/eval/test_case.h"

namespace potluck {
namespace {

constexpr double kTestShare = 0.2;
constexpr double kValidationShare = 0.1;

// Moves a share of the events out of `tables`.
TestSet TakeShare(double share, std::uint64_t seed, Dataset& tables) {
  Split split = SplitAsSuits(tables, share, seed);
  TestSet taken = ToTestSet(tables, split.held_out);
  tables = std::move(split.train);
  return taken;
}

std::vector<HeldOutGroup> HeldOutGroups(const Dataset& train, std::span<const TestEvent> outings) {
  std::map<std::vector<UserIndex>, std::vector<ItemIndex>> had_by_members;
  for (const Outing& outing : train.outings) {
    had_by_members[train.groups[Ordinal(outing.group)]].push_back(outing.item);
  }
  std::map<Ids, std::vector<std::optional<ItemIndex>>> items_by_ids;
  for (const TestEvent& outing : outings) {
    items_by_ids[outing.member_ids].push_back(train.catalogue.Find(outing.item_id));
  }

  std::vector<HeldOutGroup> groups;
  for (auto& [ids, items] : items_by_ids) {
    HeldOutGroup& group = groups.emplace_back(HeldOutGroup{.items = std::move(items)});
    for (const std::string& id : ids) {
      if (const auto user = train.users.Find(id)) group.members.push_back(*user);
    }
    if (group.members.size() == ids.size()) group.had = had_by_members[group.members];
  }
  return groups;
}

Standing StandingAmongNewItems(ItemIndex item, std::span<const float> scores,
                               std::span<const ItemIndex> had) {
  Standing standing;
  for (std::size_t position = 0; position < scores.size(); ++position) {
    const auto rival = static_cast<ItemIndex>(position);
    if (scores[position] < scores[Ordinal(item)] || rival == item) continue;
    if (std::ranges::binary_search(had, rival)) continue;
    ++(scores[position] > scores[Ordinal(item)] ? standing.above : standing.tied);
  }
  return standing;
}

}  // namespace

absl::StatusOr<CagrStudyData> SplitOutings(Dataset tables, std::optional<TestSet> test,
                                           bool on_validation, std::uint64_t seed) {
  tables = Canonical(std::move(tables));
  if (tables.outings.empty()) DeriveOutings(tables);
  if (!test) test = TakeShare(kTestShare, seed, tables);
  if (on_validation) test = TakeShare(kValidationShare, seed + 1, tables);
  if (tables.outings.empty() || test->outings.empty()) {
    return absl::FailedPreconditionError(
        "CAGR's experiments need outings both to train on and to test on: give group "
        "interactions, or friends and dated visits to derive them from");
  }
  CagrStudyData data{.train = MakeTrainingSet(std::move(tables))};
  data.test = HeldOutGroups(data.train.tables, test->outings);
  return data;
}

std::vector<CaseResult> RankOutings(const CagrStudyData& data, const GroupScorer& scorer) {
  std::vector<CaseResult> results(data.test.size());
  ParallelFor(results.size(), [&](std::size_t index) {
    const HeldOutGroup& group = data.test[index];
    const std::vector<float> scores =
        group.members.empty() ? std::vector<float>() : scorer(group.members);
    for (const std::optional<ItemIndex> item : group.items) {
      Answer& answer = results[index].answers.emplace_back();
      if (item && !scores.empty())
        answer.standing = StandingAmongNewItems(*item, scores, group.had);
    }
  });
  return results;
}

}  // namespace potluck
