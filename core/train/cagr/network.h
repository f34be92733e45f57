// The whole of CAGR for one batch: embeddings, convolution, pooling and loss, there and back.

#pragma once

#include <cstddef>
#include <optional>

#include "core/data/random.h"
#include "core/train/cagr/batch.h"
#include "core/train/cagr/choice_graph.h"
#include "core/train/cagr/convolution.h"
#include "core/train/cagr/group_pooling.h"
#include "core/train/cagr/options.h"
#include "core/train/cagr/parameters.h"

namespace potluck {

// Holds no parameters itself, and is safe to call from many threads.
class CagrNetwork {
 public:
  // Keeps both references. With no `views` there is no convolution.
  CagrNetwork(const CagrOptions& options, std::size_t views, const GroupPooling& pooling);

  CagrParameters InitialParameters(const ChoiceGraph& users, std::size_t item_count,
                                   Random& random) const;

  // A vector for each chooser.
  Matrix Encode(const CagrParameters& parameters, const Choosers& choosers) const;

  // Returns the batch's loss, and replaces `gradients` with its derivatives.
  double Differentiate(const CagrParameters& parameters, const CagrBatch& batch,
                       CagrGradients& gradients) const;

 private:
  struct Pass;

  void Forward(const CagrParameters& parameters, const Choosers& choosers, Pass& pass) const;

  const CagrOptions& options_;
  std::optional<Convolution> convolution_;
  const GroupPooling& pooling_;
};

}  // namespace potluck
