#include "core/engine/explain.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>

#include "core/engine/member_queries.h"
#include "core/model/query_builder.h"

namespace potluck {
namespace {

// The signals of one kind that belong to one member, or to all.
struct Part {
  v1::ReasonKind kind;
  std::optional<std::size_t> member;
  Query query;
};

SignalWeights OnlyKind(SignalWeights weights, v1::ReasonKind kind) {
  for (std::size_t signal = 0; signal < kSignalCount; ++signal) {
    if (ReasonFor(static_cast<Signal>(signal)) != kind) weights[signal] = 0;
  }
  return weights;
}

// Everything but the baseline, which members' offsets and standardisation make up together.
std::vector<Part> PartsOf(const Model& model, const Plan& plan) {
  const auto builder = [&](const SignalWeights& weights) {
    return QueryBuilder(model, plan.group, weights);
  };
  std::vector<Part> parts;
  for (const v1::ReasonKind kind :
       {v1::REASON_KIND_TASTE, v1::REASON_KIND_PAST_VISITS, v1::REASON_KIND_SIMILAR_ITEMS}) {
    const SignalWeights weights = OnlyKind(plan.weights, kind);
    for (std::size_t member = 0; member < plan.group.members.size(); ++member) {
      parts.push_back({kind, member, builder(weights).AddMember(member).Build(plan.allowed)});
    }
  }
  for (const v1::ReasonKind kind : {v1::REASON_KIND_GROUP_HISTORY, v1::REASON_KIND_POPULARITY}) {
    const SignalWeights weights = OnlyKind(plan.weights, kind);
    parts.push_back({kind, std::nullopt, builder(weights).AddShared().Build(plan.allowed)});
  }
  return parts;
}

// Adds the members' scores, and returns the share that each has in the item's score.
std::vector<double> AddMemberScores(const Model& model, const Plan& plan,
                                    std::span<const Query> queries, ItemIndex item,
                                    v1::Explanation& explanation) {
  std::vector<float> scores;
  std::vector<double> shares;
  for (std::size_t member = 0; member < queries.size(); ++member) {
    scores.push_back(Score(model.items, queries[member], item));
    shares.push_back(plan.group.members[member].weight);
    v1::MemberScore& entry = *explanation.add_member_scores();
    entry.set_member_id(plan.group.members[member].id);
    entry.set_score(scores.back());
  }
  if (IsWeightedMean(plan.aggregation) || plan.aggregation == v1::AGGREGATION_FAIR) return shares;

  const auto deciding = plan.aggregation == v1::AGGREGATION_LEAST_MISERY
                            ? std::ranges::min_element(scores)
                            : std::ranges::max_element(scores);
  const auto member = static_cast<std::size_t>(deciding - scores.begin());
  explanation.set_deciding_member_id(plan.group.members[member].id);
  std::ranges::fill(shares, 0);
  shares[member] = 1;
  return shares;
}

void AddReason(v1::ReasonKind kind, const std::string& member_id, double contribution,
               v1::Explanation& explanation) {
  if (contribution == 0) return;
  v1::Reason& reason = *explanation.add_reasons();
  reason.set_kind(kind);
  reason.set_member_id(member_id);
  reason.set_contribution(static_cast<float>(contribution));
}

}  // namespace

std::vector<v1::Explanation> Explain(const Model& model, const Plan& plan,
                                     std::span<const ScoredItem> list) {
  // Boosts on other items would only cost time and memory.
  Plan listed = plan;
  listed.allowed = ItemSet::None(model.items.size());
  for (const ScoredItem& entry : list) listed.allowed.Add(entry.item);
  const MemberQueries members = BuildMemberQueries(model, listed);
  const std::vector<Part> parts = PartsOf(model, listed);

  std::vector<v1::Explanation> explanations;
  for (const ScoredItem& entry : list) {
    v1::Explanation& explanation = explanations.emplace_back();
    std::vector<double> shares =
        AddMemberScores(model, plan, members.queries, entry.item, explanation);
    double baseline = 0;
    double shared = shares.empty() ? 1 : 0;
    for (std::size_t member = 0; member < shares.size(); ++member) {
      baseline += shares[member] * members.queries[member].offset;
      shares[member] *= members.standardisations[member].scale;
      shared += shares[member];
    }
    AddReason(v1::REASON_KIND_BASELINE, "", baseline, explanation);
    for (const Part& part : parts) {
      const double value = Score(model.items, part.query, entry.item);
      if (part.member) {
        AddReason(part.kind, plan.group.members[*part.member].id, shares[*part.member] * value,
                  explanation);
      } else {
        AddReason(part.kind, "", shared * value, explanation);
      }
    }
    auto& reasons = *explanation.mutable_reasons();
    std::stable_sort(reasons.pointer_begin(), reasons.pointer_end(),
                     [](const v1::Reason* left, const v1::Reason* right) {
                       return left->contribution() > right->contribution();
                     });
  }
  return explanations;
}

}  // namespace potluck
