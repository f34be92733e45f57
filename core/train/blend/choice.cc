#include "core/train/blend/choice.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "core/data/parallel.h"
#include "core/data/random.h"
#include "core/engine/plan.h"
#include "core/engine/rank.h"
#include "core/model/query_builder.h"

namespace potluck {
namespace {

constexpr int kLikeliest = 200;
constexpr std::size_t kBoostedSample = 120;
constexpr std::size_t kPlainSample = 80;

// One group's events are far from independent, so together they count no more than this.
constexpr float kMostEvents = 5;

// Takes items out of those that a request allows, each with the number that it stands for.
class Selection {
 public:
  explicit Selection(ItemSet allowed) : left_(std::move(allowed)) {}

  void Take(ItemIndex item, float log_weight = 0) {
    if (!left_.Contains(item)) return;
    left_.Remove(item);
    items_.push_back(item);
    log_weights_.push_back(log_weight);
  }

  // Takes an even sample of what is left of `stratum`, to stand for all of that.
  void TakeSample(ItemSet stratum, std::size_t size, Random& random) {
    stratum.Intersect(left_);
    const double stride =
        std::max(1.0, static_cast<double>(stratum.Count()) / static_cast<double>(size));
    double wait = stride * random.Uniform();
    stratum.ForEach([&](ItemIndex item) {
      if (--wait < 0) {
        Take(item, static_cast<float>(std::log(stride)));
        wait += stride;
      }
      left_.Remove(item);
    });
  }

  const std::vector<ItemIndex>& items() const { return items_; }
  const std::vector<float>& log_weights() const { return log_weights_; }

 private:
  ItemSet left_;
  std::vector<ItemIndex> items_;
  std::vector<float> log_weights_;
};

absl::StatusOr<Choice> ChoiceOf(const Model& model, const MemberSource& members,
                                const TestCase& test_case, const Method& method, Random random) {
  v1::RecommendForGroupRequest request = RequestFor(test_case, method);
  request.set_limit(kLikeliest);
  POTLUCK_ASSIGN_OR_RETURN(const Plan plan, MakePlan(model, members, request));
  std::map<ItemIndex, float> chosen;
  float total = 0;
  for (const std::string& id : test_case.item_ids) {
    const std::optional<ItemIndex> item = model.catalogue.Find(id);
    if (!item || !plan.allowed.Contains(*item)) continue;
    ++chosen[*item];
    ++total;
  }
  Choice choice;
  if (chosen.empty() || plan.group.members.empty()) return choice;

  std::vector<Query> queries;
  ItemSet boosted = ItemSet::None(model.items.size());
  for (std::size_t signal = 0; signal < kSignalCount; ++signal) {
    queries.push_back(
        GroupQuery(model, plan.group, UnitWeights({static_cast<Signal>(signal)}), plan.allowed));
    for (const Boost& boost : queries.back().boosts) boosted.Add(boost.item);
  }

  Selection selection(plan.allowed);
  for (const auto& [item, events] : chosen) {
    selection.Take(item);
    choice.events.push_back(events * std::min(1.0F, kMostEvents / total));
  }
  POTLUCK_ASSIGN_OR_RETURN(const std::vector<ScoredItem> likeliest, Rank(model, plan));
  for (const ScoredItem& entry : likeliest) selection.Take(entry.item);
  selection.TakeSample(boosted, kBoostedSample, random);
  selection.TakeSample(plan.allowed, kPlainSample, random);

  choice.log_weights = selection.log_weights();
  choice.signals = Matrix(kSignalCount, selection.items().size());
  for (std::size_t signal = 0; signal < kSignalCount; ++signal) {
    std::ranges::transform(
        selection.items(), choice.signals.Row(signal).begin(),
        [&](ItemIndex item) { return Score(model.items, queries[signal], item); });
  }
  return choice;
}

}  // namespace

absl::StatusOr<std::vector<Choice>> ChoicesOf(const Model& model, const MemberSource& members,
                                              std::span<const TestCase> cases,
                                              const Method& method) {
  return MapInParallel<Choice>(cases.size(), [&](std::size_t index) {
    return ChoiceOf(model, members, cases[index], method, Random(index));
  });
}

}  // namespace potluck
