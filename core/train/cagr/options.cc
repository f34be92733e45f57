#include "core/train/cagr/options.h"

#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"

namespace potluck {
namespace {

bool IsPositive(double value) { return std::isfinite(value) && value > 0; }
bool IsZeroOrMore(double value) { return std::isfinite(value) && value >= 0; }
bool IsFromOneTo(std::size_t highest, std::size_t value) { return value >= 1 && value <= highest; }

}  // namespace

CagrOptions PaperCagrOptions() {
  return {.dimensions = 128,
          .heads = 16,
          .residual = false,
          .item_bias = false,
          .eta = 8,
          .events_per_example = 1,
          .visit_power = 1,
          .recency_boost = 0,
          .loss = CagrLoss::kSigmoid,
          .negatives = 6,
          .group_negatives = CagrNegatives::kGroupAware,
          .penalty = 0,
          .optimiser = CagrOptimiser::kSgd,
          .embedding_rate = 0.5,
          .network_rate = 0.0005,
          .batch_size = 64,
          .examples = 4'000'000};
}

absl::Status Validate(const CagrOptions& options) {
  const std::pair<bool, const char*> rules[] = {
      {IsFromOneTo(1024, options.dimensions), "dimensions must be from 1 to 1024"},
      {options.heads > 0 && options.dimensions % options.heads == 0,
       "heads must divide its dimensions"},
      {IsFromOneTo(64, options.neighbours), "neighbours must be from 1 to 64"},
      {IsZeroOrMore(options.eta.value_or(1)), "eta must be 0 or more"},
      {IsFromOneTo(1024, options.events_per_example), "events per example must be from 1 to 1024"},
      {IsZeroOrMore(options.visit_power) && options.visit_power <= 1,
       "visit power must be from 0 to 1"},
      {IsZeroOrMore(options.recency_boost) && options.recency_boost <= 1000,
       "recency boost must be from 0 to 1000"},
      {IsFromOneTo(8192, options.negatives), "negatives must be from 1 to 8192"},
      {options.loss == CagrLoss::kSigmoid || options.group_negatives == CagrNegatives::kByDegree,
       "group-aware negatives need the sigmoid loss, since the softmax shares its negatives"},
      {IsPositive(options.gamma) && options.gamma >= 1e-6, "gamma must be at least 0.000001"},
      {IsZeroOrMore(options.penalty), "penalty must be 0 or more"},
      {IsPositive(options.embedding_rate), "embedding rate must be above 0"},
      {IsPositive(options.network_rate), "network rate must be above 0"},
      {IsFromOneTo(4096, options.batch_size), "batch size must be from 1 to 4096"},
      {IsFromOneTo(1'000'000'000'000, options.examples.value_or(1)),
       "examples must be from 1 to a million million"},
  };
  for (const auto& [holds, rule] : rules) {
    if (!holds) return absl::InvalidArgumentError(absl::StrCat("CAGR's ", rule));
  }
  return absl::OkStatus();
}

}  // namespace potluck
