#include "core/study/dma_trial.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "core/data/parallel.h"
#include "core/data/split.h"
#include "core/engine/rank.h"
#include "core/study/dma_baselines.h"

namespace potluck {
namespace {

constexpr double kTestShare = 0.2;
constexpr double kValidationShare = 0.1;
constexpr std::size_t kFewestRatings = 100;
constexpr float kWbfPenalty = 0.05F;

// The paper keeps one rating for each user and item, and knows no other events.
Dataset LatestRatings(Dataset tables) {
  tables.groups.clear();
  tables.outings.clear();
  tables.friendships.clear();
  std::erase_if(tables.interactions, [](const Interaction& row) { return !IsRated(row.rating); });
  tables = Canonical(std::move(tables));
  std::vector<Interaction> latest;
  ForEachRun(
      std::span<const Interaction>(tables.interactions),
      [](const Interaction& row) { return std::pair(row.user, row.item); },
      [&](std::span<const Interaction> rows) { latest.push_back(rows.back()); });
  tables.interactions = std::move(latest);
  return tables;
}

std::vector<TrueRatings> ByUser(std::span<const Interaction> rows, std::size_t users) {
  std::vector<TrueRatings> ratings(users);
  for (const Interaction& row : rows) ratings[Ordinal(row.user)][row.item] = row.rating;
  return ratings;
}

v1::Aggregation AggregationOf(DmaRule rule) {
  switch (rule) {
    case DmaRule::kLeastMisery:
      return v1::AGGREGATION_LEAST_MISERY;
    case DmaRule::kMostPleasure:
      return v1::AGGREGATION_MOST_PLEASURE;
    case DmaRule::kActivity:
      return v1::AGGREGATION_ACTIVITY;
    case DmaRule::kMcs:
      return v1::AGGREGATION_WEIGHTED;
    default:
      return v1::AGGREGATION_AVERAGE;
  }
}

class GroupTrial {
 public:
  GroupTrial(const DmaData& data, std::span<const UserIndex> members, const DmaTrial& trial,
             Random random)
      : data_(data), trial_(trial), random_(random) {
    std::vector<Time> moments;
    for (const UserIndex user : members) {
      request_.add_member_ids(data.train.tables.users[user]);
      trained_.push_back(data.trained_ratings[Ordinal(user)]);
      tested_.push_back(data.test_ratings[Ordinal(user)]);
      moments.append_range(data.test_times[Ordinal(user)]);
    }
    if (!moments.empty()) {
      request_.mutable_time()->set_seconds(moments[random_.Below(moments.size())]);
    }
    request_.set_scorer(v1::SCORER_TIME_SVD);
    request_.set_aggregation(AggregationOf(trial.rule));
    if (trial.rule == DmaRule::kActivity) request_.set_activity_window_days(trial.window_days);
  }

  // The group's nDCG and F-measure.
  absl::StatusOr<std::pair<Tally, Tally>> Run(const RatingPredictor& predictor) {
    POTLUCK_ASSIGN_OR_RETURN(Plan plan, PlanFor(predictor));
    plan.allowed = Candidates();
    plan.limit = plan.allowed.Count();
    POTLUCK_ASSIGN_OR_RETURN(const std::vector<ScoredItem> ranking,
                             Rank(predictor.served.model, plan));

    Tally members;
    const float zero = std::min(data_.train.scale->lowest, 0.0F);
    for (const TrueRatings& member : tested_) {
      if (const std::optional<double> ndcg = MemberNdcg(ranking, member, trial_.n, zero)) {
        members = {members.sum + *ndcg, members.count + 1};
      }
    }
    const std::optional<double> f_measure = FMeasure(
        std::span(ranking).first(std::min(trial_.n, ranking.size())), tested_, data_.threshold);
    return std::pair(members.count > 0 ? Tally{members.sum / members.count, 1} : Tally{},
                     f_measure ? Tally{*f_measure, 1} : Tally{});
  }

 private:
  absl::StatusOr<Plan> PlanFor(const RatingPredictor& predictor) {
    if (trial_.rule == DmaRule::kMcs) {
      const std::vector<double> weights = McsWeights(trained_, random_);
      for (int member = 0; const double weight : weights) {
        (*request_.mutable_weights())[request_.member_ids(member++)] = weight;
      }
    }
    POTLUCK_ASSIGN_OR_RETURN(Plan plan,
                             MakePlan(predictor.served.model, predictor.served.members, request_));
    if (trial_.rule == DmaRule::kWbf) {
      plan.group.members = {
          {.member = std::make_shared<const Member>(
               Member{.ratings = FitWbfGroup(predictor.factors, trained_, kWbfPenalty)})}};
    }
    return plan;
  }

  ItemSet Candidates() const {
    ItemSet candidates = ItemSet::None(data_.train.tables.catalogue.size());
    for (const TrueRatings& member : tested_) {
      for (const auto& [item, rating] : member) candidates.Add(item);
    }
    for (const TrueRatings& member : trained_) {
      for (const auto& [item, rating] : member) candidates.Remove(item);
    }
    return candidates;
  }

  const DmaData& data_;
  const DmaTrial& trial_;
  Random random_;
  v1::RecommendForGroupRequest request_;
  std::vector<TrueRatings> trained_;
  std::vector<TrueRatings> tested_;
};

}  // namespace

absl::StatusOr<DmaData> SplitRatings(Dataset tables, std::uint64_t seed) {
  tables = LatestRatings(std::move(tables));
  const auto is_dated = [](const Interaction& row) { return row.time != kNoTime; };
  const auto dated = static_cast<std::size_t>(std::ranges::count_if(tables.interactions, is_dated));
  if (dated < kFewestRatings) {
    return absl::FailedPreconditionError(
        "DMA's comparison needs at least " + std::to_string(kFewestRatings) +
        " ratings with timestamps, but the data has " + std::to_string(dated));
  }
  Split split = SplitAtRandom(tables, kTestShare, seed);
  const std::size_t users = tables.users.size();
  DmaData data{.train = MakeTrainingSet(std::move(split.train)),
               .test = std::move(split.held_out),
               .test_times = std::vector<std::vector<Time>>(users)};
  const std::span<const Interaction> trained = data.train.tables.interactions;
  data.trained_ratings = ByUser(trained, users);
  data.test_ratings = ByUser(data.test.interactions, users);
  for (const Interaction& row : data.test.interactions) {
    if (is_dated(row)) data.test_times[Ordinal(row.user)].push_back(row.time);
  }
  double sum = 0;
  for (const Interaction& row : trained) sum += row.rating;
  data.threshold = static_cast<float>(sum / static_cast<double>(trained.size()));
  return data;
}

absl::StatusOr<RatingPredictor> TrainPredictor(const DmaData& data, TimeSvdOptions options) {
  Split validation = SplitAtRandom(data.train.tables, kValidationShare, options.seed + 1);
  POTLUCK_ASSIGN_OR_RETURN(const TimeSvdModel trial,
                           TrainTimeSvd(MakeTrainingSet(std::move(validation.train)),
                                        validation.held_out, options, IgnoreProgress));
  options.epochs = trial.epochs;
  POTLUCK_ASSIGN_OR_RETURN(const TimeSvdModel factors,
                           TrainTimeSvd(data.train, {}, options, IgnoreProgress));
  return RatingPredictor{factors, Assemble(data.train, {.time_svd = factors})};
}

absl::StatusOr<DmaScores> RunDmaTrial(const DmaData& data, const RatingPredictor& predictor,
                                      std::span<const std::vector<UserIndex>> groups,
                                      const DmaTrial& trial) {
  using Tallies = std::pair<Tally, Tally>;
  const auto run = [&](std::size_t group) {
    return GroupTrial(data, groups[group], trial, Random(trial.seed, group)).Run(predictor);
  };
  POTLUCK_ASSIGN_OR_RETURN(const std::vector<Tallies> tallies,
                           MapInParallel<Tallies>(groups.size(), run));
  DmaScores scores;
  for (const auto& [ndcg, f_measure] : tallies) {
    scores.ndcg.push_back(ndcg);
    scores.f_measure.push_back(f_measure);
  }
  return scores;
}

}  // namespace potluck
