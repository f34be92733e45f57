#include "core/eval/evaluate.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "core/data/status.h"
#include "core/engine/plan.h"
#include "core/eval/metrics.h"
#include "core/model/scorer.h"

namespace potluck {
namespace {

constexpr std::size_t kLongestCharted = 20;

std::vector<Method> MethodsFor(const Model& model, const EvaluationOptions& options,
                               v1::SeenPolicy seen_policy) {
  std::vector<Method> methods;
  const auto add = [&](v1::Scorer scorer, std::optional<v1::Aggregation> aggregation) {
    const Method method{scorer, aggregation.value_or(DefaultAggregation(model, scorer)),
                        seen_policy};
    if (!std::ranges::contains(methods, method)) methods.push_back(method);
  };
  for (const v1::Scorer scorer :
       options.scorers.empty() ? std::vector{v1::SCORER_BLEND} : options.scorers) {
    if (options.aggregations.empty()) add(scorer, std::nullopt);
    for (const v1::Aggregation aggregation : options.aggregations) add(scorer, aggregation);
  }
  if (options.scorers.empty() && options.aggregations.empty()) {
    for (const v1::Aggregation aggregation :
         {v1::AGGREGATION_AVERAGE, v1::AGGREGATION_ATTENTION, v1::AGGREGATION_ACTIVITY,
          v1::AGGREGATION_LEAST_MISERY, v1::AGGREGATION_MOST_PLEASURE, v1::AGGREGATION_FAIR}) {
      if (CheckSupported(model, aggregation).ok()) add(v1::SCORER_BLEND, aggregation);
    }
    for (const v1::Scorer scorer : {v1::SCORER_CAGR, v1::SCORER_ALS, v1::SCORER_TIME_SVD}) {
      if (CheckSupported(model, scorer).ok()) add(scorer, std::nullopt);
    }
  }
  add(v1::SCORER_VISITS, std::nullopt);
  add(v1::SCORER_POPULARITY, std::nullopt);
  return methods;
}

// The cases with only those events whose item none of their members has had.
absl::StatusOr<std::vector<TestCase>> OnlyNewItems(const Model& model, const MemberSource& members,
                                                   std::span<const TestCase> cases) {
  std::vector<TestCase> fresh;
  for (TestCase test_case : cases) {
    POTLUCK_ASSIGN_OR_RETURN(const Plan plan, MakePlan(model, members, RequestFor(test_case, {})));
    const ItemSet had = ItemsAnyHasHad(plan.group, model.catalogue.size());
    std::erase_if(test_case.item_ids, [&](const std::string& id) {
      const std::optional<ItemIndex> item = model.catalogue.Find(id);
      return item && had.Contains(*item);
    });
    if (!test_case.item_ids.empty()) fresh.push_back(std::move(test_case));
  }
  return fresh;
}

cli::Figure FigureOf(Metric metric, std::span<const CaseResult> results, std::size_t n) {
  const Estimate estimate = Measure(metric, results, n);
  cli::Figure figure;
  figure.set_mean(estimate.mean);
  figure.set_margin(estimate.margin);
  return figure;
}

cli::Accuracy AccuracyOf(std::span<const CaseResult> results, std::size_t n, std::size_t depth) {
  cli::Accuracy accuracy;
  *accuracy.mutable_hits() = FigureOf(Hits, results, n);
  *accuracy.mutable_mrr() = FigureOf(ReciprocalRank, results, depth);
  *accuracy.mutable_ndcg() = FigureOf(Ndcg, results, n);
  *accuracy.mutable_recall() = FigureOf(Recall, results, n);
  *accuracy.mutable_precision() = FigureOf(Precision, results, n);
  for (std::size_t length = 1; length <= std::min(depth, kLongestCharted); ++length) {
    accuracy.add_hits_by_length(Measure(Hits, results, length).mean);
  }
  return accuracy;
}

absl::StatusOr<cli::MethodResult> Try(const Model& model, const MemberSource& members,
                                      std::span<const TestCase> cases,
                                      std::span<const TestCase> new_cases, Method method,
                                      std::size_t n) {
  // The top of a long fair list is not the short fair list, so that is asked for at its own length.
  const std::size_t depth = method.aggregation == v1::AGGREGATION_FAIR ? n : kRankDepth;
  POTLUCK_ASSIGN_OR_RETURN(const std::vector<CaseResult> results,
                           RunCases(model, members, cases, method, depth));
  cli::MethodResult result;
  result.set_scorer(method.scorer);
  result.set_aggregation(method.aggregation);
  result.set_is_default(
      method == Method{v1::SCORER_BLEND, model.defaults.aggregation, model.defaults.seen_policy});
  *result.mutable_all_items() = AccuracyOf(results, n, depth);
  result.set_coverage(Coverage(model, results, n));
  *result.mutable_members_without_hit() = FigureOf(MembersWithoutHit, results, n);
  *result.mutable_recall_balance() = FigureOf(RecallBalance, results, n);

  if (new_cases.empty()) return result;
  if (method.seen_policy == v1::SEEN_POLICY_EXCLUDE_ANY && EventsIn(new_cases) == EventsIn(cases)) {
    *result.mutable_new_items() = result.all_items();
    return result;
  }
  method.seen_policy = v1::SEEN_POLICY_EXCLUDE_ANY;
  POTLUCK_ASSIGN_OR_RETURN(const std::vector<CaseResult> new_results,
                           RunCases(model, members, new_cases, method, depth));
  *result.mutable_new_items() = AccuracyOf(new_results, n, depth);
  return result;
}

}  // namespace

absl::StatusOr<cli::Evaluation> Evaluate(const Model& model, const MemberSource& members,
                                         std::span<const TestCase> cases,
                                         const EvaluationOptions& options,
                                         const ProgressSink& progress) {
  POTLUCK_ASSIGN_OR_RETURN(const std::vector<TestCase> new_cases,
                           OnlyNewItems(model, members, cases));
  cli::Evaluation evaluation;
  evaluation.set_n(static_cast<std::uint32_t>(options.n));
  evaluation.set_seen_policy(options.seen_policy == v1::SEEN_POLICY_UNSPECIFIED
                                 ? model.defaults.seen_policy
                                 : options.seen_policy);
  evaluation.set_requests(cases.size());
  evaluation.set_events(EventsIn(cases));
  evaluation.set_new_item_events(EventsIn(new_cases));
  const std::vector<Method> methods = MethodsFor(model, options, evaluation.seen_policy());
  for (const Method& method : methods) {
    POTLUCK_ASSIGN_OR_RETURN(*evaluation.add_methods(),
                             Try(model, members, cases, new_cases, method, options.n));
    progress("evaluating", evaluation.methods_size() / static_cast<double>(methods.size()));
  }
  return evaluation;
}

}  // namespace potluck
