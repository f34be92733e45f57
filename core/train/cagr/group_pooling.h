// The aggregating function of equation 4, which makes a group's vector from its members'.

#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "core/data/ids.h"
#include "core/data/matrix.h"
#include "core/data/random.h"

namespace potluck {

// The members of several groups, one group after another.
struct GroupMembers {
  std::vector<UserIndex> users;
  Matrix vectors;
  std::span<const std::size_t> starts;  // Of each group, and then the end of the last.

  std::size_t group_count() const { return starts.size() - 1; }
};

// Holds no parameters itself, and is safe to call from many threads.
class GroupPooling {
 public:
  struct Pass {
    std::vector<float> weights;  // Each member's λ.
    Matrix in_group;             // Each member's vector, which λ weighs.

    // Takes the gradients of the logits behind λ and of `in_group`. Adds those of the parameters
    // to the last argument, and returns those of the members' vectors.
    std::function<Matrix(std::span<const float>, const Matrix&, std::span<float>)> backward;
  };

  virtual ~GroupPooling() = default;

  virtual std::vector<float> InitialParameters(Random& random) const = 0;

  // The result may refer to this object and to both arguments.
  virtual Pass Forward(std::span<const float> parameters, const GroupMembers& members) const = 0;
};

}  // namespace potluck
