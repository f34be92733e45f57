// Decides from held-out events which parameters to keep, and when more training is of no use.

#pragma once

#include <cstddef>
#include <vector>

namespace potluck {

// The falling learning rate pays off late, so noise must not end a run: the latest parameters are
// kept unless they are clearly worse than the best so far, by two standard errors of the paired
// differences.
class EarlyStop {
 public:
  // Takes a gain for each of the same two or more events, and says whether to keep the parameters
  // that earned them in place of any kept before.
  bool Keeps(std::vector<double> gains);

  // Whether several checks in a row were clearly worse.
  bool ShouldStop() const { return setbacks_ >= kPatience; }

 private:
  static constexpr std::size_t kPatience = 3;

  std::vector<double> best_;
  std::size_t setbacks_ = 0;
};

}  // namespace potluck
