#include "core/study/cagr_study.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <span>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/data/status.h"
#include "core/eval/metrics.h"
#include "core/study/cagr_rivals.h"
#include "core/train/cagr/choice_graph.h"
#include "core/train/cagr/plan.h"

namespace potluck {
namespace {

enum class Contender { kCagr, kSigr, kBgem, kMembersVisits, kPopularity };

struct Recipe {
  CagrOptions options;
  Contender contender = Contender::kCagr;
  FixedRule rule = FixedRule::kAverage;  // Of BGEM.

  bool operator==(const Recipe&) const = default;
};

struct Variant {
  std::string name;
  Recipe recipe;
};

template <typename Setting, typename Value>
CagrOptions With(CagrOptions options, Setting CagrOptions::* setting, Value value) {
  options.*setting = value;
  return options;
}

CagrOptions WithoutFriends(const CagrOptions& options) {
  return With(options, &CagrOptions::convolution, CagrConvolution::kNone);
}

std::vector<Variant> Rivals(const CagrOptions& base) {
  using enum Contender;
  const CagrOptions bgem =
      With(WithoutFriends(base), &CagrOptions::schedule, CagrSchedule::kUsersOnly);
  return {{"CAGR", {base}},
          {"SIGR", {WithoutFriends(base), kSigr}},
          {"BGEM, average", {bgem, kBgem, FixedRule::kAverage}},
          {"BGEM, least misery", {bgem, kBgem, FixedRule::kLeastMisery}},
          {"BGEM, most pleasure", {bgem, kBgem, FixedRule::kMostPleasure}},
          {"members' visits", {base, kMembersVisits}},
          {"popularity", {base, kPopularity}}};
}

std::vector<Variant> Convolutions(const CagrOptions& base) {
  return {{"centrality-aware (C)",
           {With(base, &CagrOptions::convolution, CagrConvolution::kCentrality)}},
          {"GraphSAGE (G)", {With(base, &CagrOptions::convolution, CagrConvolution::kGraphSage)}},
          {"no convolution (N)", {WithoutFriends(base)}}};
}

// Every schedule draws the same number of groups, `group_examples`.
std::vector<Variant> Schedules(const CagrOptions& base, std::size_t group_examples) {
  CagrOptions joint = With(base, &CagrOptions::schedule, CagrSchedule::kJoint);
  joint.group_negatives = CagrNegatives::kByDegree;
  CagrOptions simple = With(WithoutFriends(joint), &CagrOptions::schedule, CagrSchedule::kSimple);
  simple.examples = group_examples;

  std::vector<Variant> variants;
  if (base.loss == CagrLoss::kSigmoid) {
    variants.push_back({"joint, group-aware (JT-G)",
                        {With(joint, &CagrOptions::group_negatives, CagrNegatives::kGroupAware)}});
  }
  variants.push_back({"joint, by degree (JT-C)", {joint}});
  variants.push_back(
      {"two-stage (TST)", {With(joint, &CagrOptions::schedule, CagrSchedule::kTwoStage)}});
  variants.push_back({"simple (ST)", {simple}});
  return variants;
}

// Each setting at a quarter of, and at four times, its value in `base`, whose examples must be set.
std::vector<Variant> Sweeps(const CagrOptions& base) {
  std::vector<Variant> variants = {{"CAGR", {base}}};
  const auto sweep = [&](const char* name, auto setting, std::size_t usual) {
    for (const std::size_t value : {(usual + 3) / 4, 4 * usual}) {
      CagrOptions options = With(base, setting, value);
      if (options.heads == base.heads) options.heads = std::gcd(base.heads, options.dimensions);
      if (value == usual || !Validate(options).ok()) continue;
      variants.push_back({absl::StrCat(name, " = ", value), {options}});
    }
  };
  sweep("d", &CagrOptions::dimensions, base.dimensions);
  sweep("h", &CagrOptions::heads, base.heads);
  sweep("N", &CagrOptions::examples, base.examples.value_or(0));
  sweep("M", &CagrOptions::negatives, base.negatives);
  sweep("neighbours", &CagrOptions::neighbours, base.neighbours);
  return variants;
}

// Trains and ranks with each recipe once.
class Laboratory {
 public:
  Laboratory(const CagrStudyData& data, std::size_t seeds, const ProgressSink& progress)
      : data_(data), seeds_(seeds), progress_(progress) {}

  // For each held-out group, its answers under every seed.
  absl::StatusOr<std::vector<CaseResult>> Results(const Variant& variant) {
    const auto known = std::ranges::find(done_, variant.recipe, &Outcome::recipe);
    if (known != done_.end()) return known->results;

    std::vector<CaseResult> results(data_.test.size());
    for (std::size_t seed = 0; seed < seeds_; ++seed) {
      Recipe recipe = variant.recipe;
      recipe.options.seed += seed;
      const ProgressSink progress = [&](std::string_view /*stage*/, double done) {
        progress_(variant.name, (static_cast<double>(seed) + done) / static_cast<double>(seeds_));
      };
      POTLUCK_ASSIGN_OR_RETURN(const GroupScorer scorer, ScorerFor(recipe, progress));
      const std::vector<CaseResult> ranked = RankOutings(data_, scorer);
      for (std::size_t group = 0; group < ranked.size(); ++group) {
        results[group].answers.append_range(ranked[group].answers);
      }
    }
    done_.push_back({variant.recipe, results});
    return results;
  }

 private:
  struct Outcome {
    Recipe recipe;
    std::vector<CaseResult> results;
  };

  absl::StatusOr<GroupScorer> ScorerFor(const Recipe& recipe, const ProgressSink& progress) {
    const TrainingSet& train = data_.train;
    switch (recipe.contender) {
      case Contender::kCagr:
        return TrainCagrScorer(train, recipe.options, progress);
      case Contender::kSigr:
        return TrainSigrScorer(train, recipe.options, progress);
      case Contender::kMembersVisits:
        return MembersVisitsScorer(train);
      case Contender::kPopularity:
        return PopularityScorer(train);
      case Contender::kBgem:
        break;
    }
    const std::uint64_t seed = recipe.options.seed;
    if (!bgem_by_seed_.contains(seed)) {
      POTLUCK_ASSIGN_OR_RETURN(bgem_by_seed_[seed], TrainCagr(train, {}, recipe.options, progress));
    }
    return FixedRuleScorer(bgem_by_seed_[seed], recipe.rule);
  }

  const CagrStudyData& data_;
  std::size_t seeds_;
  const ProgressSink& progress_;
  std::vector<Outcome> done_;
  std::map<std::uint64_t, CagrModel> bgem_by_seed_;
};

CagrTable::Row RowOf(std::span<const CaseResult> results, std::span<const CaseResult> base) {
  CagrTable::Row row{.mrr =
                         Measure(ReciprocalRank, results, std::numeric_limits<std::size_t>::max())};
  for (std::size_t cutoff = 0; cutoff < kHitsCutoffs.size(); ++cutoff) {
    row.hits[cutoff] = Measure(Hits, results, kHitsCutoffs[cutoff]);
  }
  constexpr std::size_t kHeadline = kHitsCutoffs[kHeadlineCutoff];
  row.gain = DifferenceOf(Tallies(Hits, results, kHeadline), Tallies(Hits, base, kHeadline));
  return row;
}

}  // namespace

absl::StatusOr<CagrStudy> RunCagrStudy(const CagrStudyData& data, const CagrStudyOptions& options,
                                       const ProgressSink& progress) {
  CagrOptions base = options.base;
  POTLUCK_RETURN_IF_ERROR(Validate(base));
  const CagrPlan plan(With(base, &CagrOptions::schedule, CagrSchedule::kJoint),
                      UserChoices(data.train, base).edge_count(),
                      GroupChoices(data.train, base).edge_count());
  if (!plan.trains_groups()) {
    return absl::FailedPreconditionError("no outing is at an item that all its members like");
  }
  base.examples = plan.examples();
  const auto group_examples = static_cast<std::size_t>(
      std::ceil(plan.At(0).group_share * static_cast<double>(plan.examples())));
  const std::array<std::pair<const char*, std::vector<Variant>>, kCagrExperiments> experiments = {
      {{"Against other methods", Rivals(base)},
       {"Graph convolution", Convolutions(base)},
       {"Training schedule", Schedules(base, group_examples)},
       {"Settings", Sweeps(base)}}};

  Laboratory laboratory(data, options.seeds, progress);
  POTLUCK_ASSIGN_OR_RETURN(const auto base_results, laboratory.Results({"CAGR", {base}}));
  CagrStudy study{.base = base};
  for (const std::size_t number : options.experiments) {
    const auto& [title, variants] = experiments[number - 1];
    CagrTable& table = study.tables.emplace_back(CagrTable{.experiment = number, .title = title});
    for (const Variant& variant : variants) {
      POTLUCK_ASSIGN_OR_RETURN(const auto results, laboratory.Results(variant));
      CagrTable::Row& row = table.rows.emplace_back(RowOf(results, base_results));
      row.method = variant.name;
      row.is_base = variant.recipe == Recipe{base};
    }
  }
  return study;
}

}  // namespace potluck
