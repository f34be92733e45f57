#include "cli/train_flags.h"

#include "cli/threads.h"
#include "core/data/status.h"

namespace potluck {

void AddTrainFlags(Command& command, TrainFlags& flags) {
  command.Option("--seed", flags.seed, "The same seed gives the same model").Named("N");
  AddThreadsFlag(command, flags.threads);
  command
      .Option("--liked-from", flags.liked_from,
              "The lowest rating that counts as liked (default: the middle of the scale)")
      .InRange(-1e9, 1e9)
      .Named("RATING");
  AddCagrFlags(command, flags.cagr);
  AddTimeSvdFlags(command, flags.time_svd);
}

absl::StatusOr<TrainOptions> TrainOptionsFrom(const TrainFlags& flags) {
  TrainOptions options{.seed = flags.seed, .liked_from = flags.liked_from};
  POTLUCK_ASSIGN_OR_RETURN(options.parts.cagr, CagrOptionsFrom(flags.cagr));
  options.parts.time_svd = TimeSvdOptionsFrom(flags.time_svd);
  return options;
}

}  // namespace potluck
