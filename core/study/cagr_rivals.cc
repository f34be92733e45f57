#include "core/study/cagr_rivals.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <memory>
#include <utility>

#include "core/data/status.h"
#include "core/model/kernels.h"
#include "core/study/sigr.h"
#include "core/train/cagr/attention_pooling.h"
#include "core/train/cagr/parameters.h"

namespace potluck {
namespace {

// Section 4.2.
std::vector<float> ScoresOf(const CagrModel& model, std::span<const float> taste) {
  std::vector<float> scores = model.item_biases;
  for (std::size_t item = 0; item < scores.size(); ++item) {
    scores[item] += InnerProduct(taste, model.items.Row(item));
  }
  return scores;
}

absl::StatusOr<GroupScorer> TrainScorer(const std::shared_ptr<const GroupPooling>& pooling,
                                        const TrainingSet& data, const CagrOptions& options,
                                        const ProgressSink& progress) {
  POTLUCK_ASSIGN_OR_RETURN(PooledModel result,
                           TrainWithPooling(*pooling, data, {}, options, progress));
  if (!result.pooling) return absl::FailedPreconditionError("no outing was learned from");
  return [pooling, trained = std::move(result)](std::span<const UserIndex> users) {
    const std::array<std::size_t, 2> starts = {0, users.size()};
    const GroupMembers members{
        {users.begin(), users.end()}, GatherRows(trained.model.users, users), starts};
    const GroupPooling::Pass pass = pooling->Forward(*trained.pooling, members);
    return ScoresOf(trained.model,
                    Product({pass.weights, 1, users.size()}, pass.in_group).values());
  };
}

// The sum ranks as the average does.
float Combine(FixedRule rule, float one, float other) {
  if (rule == FixedRule::kAverage) return one + other;
  return rule == FixedRule::kLeastMisery ? std::min(one, other) : std::max(one, other);
}

}  // namespace

absl::StatusOr<GroupScorer> TrainCagrScorer(const TrainingSet& data, const CagrOptions& options,
                                            const ProgressSink& progress) {
  POTLUCK_RETURN_IF_ERROR(Validate(options));
  return TrainScorer(std::make_shared<AttentionPooling>(options), data, options, progress);
}

absl::StatusOr<GroupScorer> TrainSigrScorer(const TrainingSet& data, const CagrOptions& options,
                                            const ProgressSink& progress) {
  return TrainScorer(std::make_shared<InfluencePooling>(data.tables, options.seed), data, options,
                     progress);
}

GroupScorer FixedRuleScorer(const CagrModel& model, FixedRule rule) {
  return [&model, rule](std::span<const UserIndex> members) {
    std::vector<float> scores = ScoresOf(model, model.users.Row(Ordinal(members.front())));
    for (const UserIndex member : members.subspan(1)) {
      std::ranges::transform(scores, ScoresOf(model, model.users.Row(Ordinal(member))),
                             scores.begin(), std::bind_front(Combine, rule));
    }
    return scores;
  };
}

GroupScorer MembersVisitsScorer(const TrainingSet& data) {
  return [&data](std::span<const UserIndex> members) {
    std::vector<float> scores(data.tables.catalogue.size());
    for (const UserIndex member : members) {
      ForEachItem(data.histories[Ordinal(member)], [&](ItemIndex item, auto visits) {
        scores[Ordinal(item)] += std::log1p(TotalCount(visits));
      });
    }
    return scores;
  };
}

GroupScorer PopularityScorer(const TrainingSet& data) {
  std::vector<float> fans(data.tables.catalogue.size());
  for (const std::vector<Like>& likes : data.likes) {
    for (const Like& like : likes) ++fans[Ordinal(like.item)];
  }
  return [fans = std::move(fans)](std::span<const UserIndex> /*members*/) { return fans; };
}

}  // namespace potluck
