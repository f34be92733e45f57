#include "core/engine/weigh.h"

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace potluck {
namespace {

template <typename Weight>
void SetWeights(const std::vector<Weight>& weights, Group& group) {
  for (std::size_t index = 0; index < weights.size(); ++index) {
    group.members[index].weight = weights[index];
  }
}

void WeighByAttention(const Model& model, Group& group) {
  Matrix tastes(group.members.size(), WidthOf(model, Block::kCagr));
  for (std::size_t index = 0; index < group.members.size(); ++index) {
    const std::span taste(group.members[index].member->taste);
    std::ranges::copy(BlockOf(model, Block::kCagr, taste), tastes.Row(index).begin());
  }
  AttendedGroup attended = Attend(*model.attention, tastes);
  SetWeights(attended.weights, group);
  group.attended = std::move(attended.members);
}

}  // namespace

absl::Status WeighMembers(const Model& model, v1::Aggregation aggregation,
                          const ActivityOptions& activity, Group& group) {
  if (group.members.empty()) return absl::OkStatus();
  if (aggregation == v1::AGGREGATION_ATTENTION) WeighByAttention(model, group);
  if (aggregation == v1::AGGREGATION_ACTIVITY) SetWeights(ActivityWeights(group, activity), group);
  double total = 0;
  for (const GroupMember& one : group.members) total += one.weight;
  if (total == 0) return absl::InvalidArgumentError("weights: every known member has weight 0");
  for (GroupMember& one : group.members) one.weight /= total;
  return absl::OkStatus();
}

}  // namespace potluck
