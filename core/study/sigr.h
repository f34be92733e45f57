// The aggregating function of SIGR, CAGR's forerunner (Yin et al., section 3.2, equation 5), as a
// comparison: each user has one influence in every group, predicted from their place among friends.

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/data/dataset.h"
#include "core/model/linear.h"
#include "core/train/cagr/group_pooling.h"

namespace potluck {

// A network with one hidden layer maps a user's four centralities to an influence, and the members'
// weights are the softmax of their influences. The original also feeds it DeepWalk vectors.
class InfluencePooling final : public GroupPooling {
 public:
  InfluencePooling(const Dataset& tables, std::uint64_t seed);

  // These give the plain average of the members.
  std::vector<float> InitialParameters(Random& random) const override;

  Pass Forward(std::span<const float> parameters, const GroupMembers& members) const override;

 private:
  Matrix features_;  // By UserIndex.
  ParameterLayout layout_;
  Linear hidden_;
  Linear influence_;
};

}  // namespace potluck
