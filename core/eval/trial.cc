#include "core/eval/trial.h"

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "core/data/parallel.h"
#include "core/data/status.h"
#include "core/engine/plan.h"
#include "core/engine/rank.h"

namespace potluck {
namespace {

// A list, and what it takes to place an item that ties with its end.
class Ranking {
 public:
  Ranking(const Model& model, const Plan& plan, std::span<const ScoredItem> list)
      : model_(model), plan_(plan), list_(list) {}

  std::optional<Standing> StandingOf(ItemIndex item) {
    if (!plan_.allowed.Contains(item)) return std::nullopt;
    const auto listed = std::ranges::find(list_, item, &ScoredItem::item);
    if (plan_.aggregation == v1::AGGREGATION_FAIR) {
      if (listed == list_.end()) return std::nullopt;
      return Standing{.above = static_cast<std::size_t>(listed - list_.begin())};
    }
    if (listed == list_.end() && (!EndsInTie() || ScoreOf(item) != list_.back().score)) {
      return std::nullopt;
    }
    const float score = listed == list_.end() ? list_.back().score : listed->score;
    const auto tie = std::ranges::equal_range(list_, score, std::greater(), &ScoredItem::score);
    const bool runs_on = tie.end() == list_.end() && EndsInTie();
    return Standing{.above = static_cast<std::size_t>(tie.begin() - list_.begin()),
                    .tied = runs_on ? TiedWithEnd() : tie.size()};
  }

 private:
  // The list goes one past the depth, so a tie that starts within the depth and runs on shows.
  bool EndsInTie() const {
    return list_.size() == plan_.limit && list_.back().score == list_[list_.size() - 2].score;
  }

  const Search& search() {
    if (!search_) search_ = SearchFor(model_, plan_);
    return *search_;
  }

  float ScoreOf(ItemIndex item) { return Score(model_.items, search(), item); }

  std::size_t TiedWithEnd() {
    if (!tied_with_end_) {
      tied_with_end_ = CountTied(model_.items, search(), plan_.allowed, list_.back().score);
    }
    return *tied_with_end_;
  }

  const Model& model_;
  const Plan& plan_;
  std::span<const ScoredItem> list_;
  std::optional<Search> search_;
  std::optional<std::size_t> tied_with_end_;
};

absl::StatusOr<CaseResult> RunCase(const Model& model, const MemberSource& members,
                                   const TestCase& test_case, const Method& method,
                                   std::size_t depth) {
  v1::RecommendForGroupRequest request = RequestFor(test_case, method);
  // A fair list has no ties, and its pool depends on the limit.
  const bool fair = method.aggregation == v1::AGGREGATION_FAIR;
  request.set_limit(static_cast<int>(fair ? depth : depth + 1));
  POTLUCK_ASSIGN_OR_RETURN(const Plan plan, MakePlan(model, members, request));
  POTLUCK_ASSIGN_OR_RETURN(const std::vector<ScoredItem> list, Rank(model, plan));

  CaseResult result;
  std::map<std::string_view, std::size_t> events_by_item;
  for (const std::string& id : test_case.item_ids) ++events_by_item[id];
  Ranking ranking(model, plan, list);
  for (const auto& [id, events] : events_by_item) {
    const std::optional<ItemIndex> item = model.catalogue.Find(id);
    result.answers.push_back({events, item ? ranking.StandingOf(*item) : std::nullopt});
  }
  for (const ScoredItem& entry : std::span(list).first(std::min(depth, list.size()))) {
    result.list.push_back(entry.item);
  }
  for (const Ids& liked : test_case.liked_by_member) {
    if (liked.empty()) continue;
    auto& items = result.liked_by_member.emplace_back();
    for (const std::string& id : liked) items.push_back(model.catalogue.Find(id));
  }
  return result;
}

}  // namespace

v1::RecommendForGroupRequest RequestFor(const TestCase& test_case, const Method& method) {
  v1::RecommendForGroupRequest request;
  request.mutable_member_ids()->Add(test_case.member_ids.begin(), test_case.member_ids.end());
  request.set_scorer(method.scorer);
  request.set_aggregation(method.aggregation);
  request.set_seen_policy(method.seen_policy);
  if (!test_case.negative_ids.empty()) {
    auto& candidates = *request.mutable_candidates()->mutable_item_ids();
    candidates.Add(test_case.item_ids.begin(), test_case.item_ids.end());
    candidates.Add(test_case.negative_ids.begin(), test_case.negative_ids.end());
  }
  return request;
}

absl::StatusOr<std::vector<CaseResult>> RunCases(const Model& model, const MemberSource& members,
                                                 std::span<const TestCase> cases,
                                                 const Method& method, std::size_t depth) {
  return MapInParallel<CaseResult>(cases.size(), [&](std::size_t index) {
    return RunCase(model, members, cases[index], method, depth);
  });
}

}  // namespace potluck
