// CAGR's own aggregating function: the forward pass that is served, and its backward pass.

#pragma once

#include <span>
#include <vector>

#include "core/model/attention_pass.h"
#include "core/train/cagr/group_pooling.h"
#include "core/train/cagr/options.h"

namespace potluck {

class AttentionPooling final : public GroupPooling {
 public:
  explicit AttentionPooling(const CagrOptions& options)
      : layers_(options.dimensions, options.heads, options.residual) {}

  // With residual paths these give the plain average of the members.
  std::vector<float> InitialParameters(Random& random) const override;

  Pass Forward(std::span<const float> parameters, const GroupMembers& members) const override;

 private:
  AttentionLayers layers_;
};

}  // namespace potluck
