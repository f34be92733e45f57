#include "cli/time_svd_flags.h"

#include <algorithm>
#include <vector>

namespace potluck {
namespace {

// In the order of SvdVariant.
std::vector<std::string> VariantNames() { return {"svd", "svd++", "timesvd++"}; }

}  // namespace

void AddTimeSvdFlags(Command& command, TimeSvdFlags& flags) {
  TimeSvdOptions& options = flags.options;
  command.Option("--svd-variant", flags.variant, "The model that predicts ratings")
      .OneOf(VariantNames());
  command.Option("--svd-factors", options.factors, "Its factors").InRange(1, 512);
  command.Option("--svd-bins", options.bins, "Periods of an item's bias").InRange(1, 365);
  command
      .Option("--svd-epochs", options.epochs,
              "Passes over the ratings (default: until held-out ones stop improving)")
      .InRange(1, 10'000);
  command.Option("--svd-rate-scale", flags.rate_scale, "Multiplies every learning rate")
      .InRange(1e-3, 100);
  command.Option("--svd-penalty-scale", flags.penalty_scale, "Multiplies every penalty")
      .InRange(0, 100);
  command.Option("--svd-decay", options.steps.decay, "Multiplies the rates after each pass")
      .InRange(0.1, 1);
}

TimeSvdOptions TimeSvdOptionsFrom(const TimeSvdFlags& flags) {
  TimeSvdOptions options = flags.options;
  const std::vector<std::string> names = VariantNames();
  options.variant =
      static_cast<SvdVariant>(std::ranges::find(names, flags.variant) - names.begin());
  TimeSvdSteps& steps = options.steps;
  for (Step* step : {&steps.user_bias, &steps.item_bias, &steps.user_factors, &steps.item_factors,
                     &steps.implicit, &steps.bin_bias, &steps.bias_drift, &steps.factor_drift,
                     &steps.day_bias, &steps.day_factors}) {
    step->rate *= flags.rate_scale;
    step->penalty *= flags.penalty_scale;
  }
  return options;
}

}  // namespace potluck
