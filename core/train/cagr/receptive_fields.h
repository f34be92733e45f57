// Which of a user's friends the convolution looks at (section 3.3).

#pragma once

#include <cstddef>
#include <vector>

#include "core/data/dataset.h"
#include "core/data/random.h"
#include "core/train/cagr/centrality.h"
#include "core/train/cagr/options.h"

namespace potluck {

class ReceptiveFields {
 public:
  ReceptiveFields(const Dataset& tables, const CagrOptions& options);

  // 0 without friendships or without convolution, 1 for GraphSAGE, else one for each centrality.
  std::size_t views() const { return views_; }

  // Replaces `field` with at most `options.neighbours` friends. Only GraphSAGE uses `random`.
  void Choose(UserIndex user, std::size_t view, Random& random,
              std::vector<UserIndex>& field) const;

 private:
  std::size_t neighbours_;
  std::size_t views_ = 0;
  Lists<UserIndex> candidates_;  // For each user, for each view.
};

}  // namespace potluck
