// Means with confidence intervals.

#pragma once

#include <span>

namespace potluck {

// What one case adds to a mean: the sum of its values, and how many there are.
struct Tally {
  double sum = 0;
  double count = 0;
};

struct Estimate {
  double mean = 0;
  double margin = 0;  // Half the width of the 95% confidence interval.
};

// The mean of all values. Those of one case are not independent, so the interval treats cases as
// the sample (a ratio estimator). Zeros if there are no values.
Estimate EstimateOf(std::span<const Tally> cases);

// The mean of `first` less that of `second`, which are tallies of the same cases. Pairing them
// gives a much narrower interval than either mean has. Cases that either lacks are left out.
Estimate DifferenceOf(std::span<const Tally> first, std::span<const Tally> second);

}  // namespace potluck
