// Held-out events as choices among items, which is what the blend is fitted to.

#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/data/matrix.h"
#include "core/eval/trial.h"

namespace potluck {

// What one group could have had, and what it did have. The likeliest items are all there; the rest
// of the catalogue is stood for by a sample.
struct Choice {
  Matrix signals;                  // A row for each Signal, and a column for each item.
  std::vector<float> log_weights;  // For each item, the log of how many items it stands for.
  std::vector<float> events;       // How much each of the first items was chosen; may be empty.
};

// One choice for each case, with the signals as the engine computes them for `method`. The model's
// present blend says which items are likeliest. Items that the request would filter out are absent.
absl::StatusOr<std::vector<Choice>> ChoicesOf(const Model& model, const MemberSource& members,
                                              std::span<const TestCase> cases,
                                              const Method& method);

}  // namespace potluck
