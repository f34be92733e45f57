#include "core/eval/metrics.h"

#include <algorithm>
#include <cmath>

namespace potluck {
namespace {

// What an item earns at a rank, counted from 1.
using Credit = double (*)(double rank);

double Whole(double /*rank*/) { return 1; }
double Reciprocal(double rank) { return 1 / rank; }
double Discounted(double rank) { return 1 / std::log2(1 + rank); }

double CreditOfRanks(std::size_t first, std::size_t last, Credit credit) {
  double sum = 0;
  for (std::size_t rank = first; rank <= last; ++rank) sum += credit(static_cast<double>(rank));
  return sum;
}

double ExpectedCredit(const Answer& answer, std::size_t n, Credit credit) {
  if (!answer.standing) return 0;
  const auto [above, tied] = *answer.standing;
  return CreditOfRanks(above + 1, std::min(above + tied, n), credit) / static_cast<double>(tied);
}

Tally PerEvent(const CaseResult& result, std::size_t n, Credit credit) {
  Tally tally;
  for (const Answer& answer : result.answers) {
    tally.sum += static_cast<double>(answer.events) * ExpectedCredit(answer, n, credit);
    tally.count += static_cast<double>(answer.events);
  }
  return tally;
}

// The credit of the case's items, over that of a list which opens with `ideal_hits` hits.
Tally PerCase(const CaseResult& result, std::size_t n, Credit credit, std::size_t ideal_hits) {
  double sum = 0;
  for (const Answer& answer : result.answers) sum += ExpectedCredit(answer, n, credit);
  return {sum / CreditOfRanks(1, ideal_hits, credit), 1};
}

std::span<const ItemIndex> Top(const CaseResult& result, std::size_t n) {
  return std::span(result.list).first(std::min(n, result.list.size()));
}

std::vector<double> MemberRecalls(const CaseResult& result, std::size_t n) {
  const std::span<const ItemIndex> top = Top(result, n);
  std::vector<double> recalls;
  for (const auto& liked : result.liked_by_member) {
    const auto hits = std::ranges::count_if(liked, [&](std::optional<ItemIndex> item) {
      return item && std::ranges::contains(top, *item);
    });
    recalls.push_back(static_cast<double>(hits) / static_cast<double>(std::min(n, liked.size())));
  }
  return recalls;
}

}  // namespace

Tally Hits(const CaseResult& result, std::size_t n) { return PerEvent(result, n, Whole); }

Tally ReciprocalRank(const CaseResult& result, std::size_t n) {
  return PerEvent(result, n, Reciprocal);
}

Tally Ndcg(const CaseResult& result, std::size_t n) {
  return PerCase(result, n, Discounted, std::min(n, result.answers.size()));
}

Tally Recall(const CaseResult& result, std::size_t n) {
  return PerCase(result, n, Whole, std::min(n, result.answers.size()));
}

Tally Precision(const CaseResult& result, std::size_t n) { return PerCase(result, n, Whole, n); }

Tally MembersWithoutHit(const CaseResult& result, std::size_t n) {
  const std::vector<double> recalls = MemberRecalls(result, n);
  return {static_cast<double>(std::ranges::count(recalls, 0.0)),
          static_cast<double>(recalls.size())};
}

Tally RecallBalance(const CaseResult& result, std::size_t n) {
  const std::vector<double> recalls = MemberRecalls(result, n);
  if (recalls.empty()) return {};
  const auto [lowest, highest] = std::ranges::minmax(recalls);
  return {highest > 0 ? lowest / highest : 0, 1};
}

std::vector<Tally> Tallies(Metric metric, std::span<const CaseResult> results, std::size_t n) {
  std::vector<Tally> tallies;
  tallies.reserve(results.size());
  for (const CaseResult& result : results) tallies.push_back(metric(result, n));
  return tallies;
}

Estimate Measure(Metric metric, std::span<const CaseResult> results, std::size_t n) {
  return EstimateOf(Tallies(metric, results, n));
}

double Coverage(const Model& model, std::span<const CaseResult> results, std::size_t n) {
  ItemSet listed = ItemSet::None(model.catalogue.size());
  for (const CaseResult& result : results) {
    for (const ItemIndex item : Top(result, n)) listed.Add(item);
  }
  const std::size_t available = std::max<std::size_t>(model.index.available().Count(), 1);
  return static_cast<double>(listed.Count()) / static_cast<double>(available);
}

}  // namespace potluck
