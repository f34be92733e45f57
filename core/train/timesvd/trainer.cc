#include "core/train/timesvd/trainer.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <numeric>
#include <string_view>
#include <utility>

#include "core/data/random.h"
#include "core/search/vector_math.h"
#include "core/train/timesvd/descent.h"
#include "core/train/timesvd/parameters.h"
#include "core/train/timesvd/rating_table.h"

namespace potluck {
namespace {

constexpr std::string_view kStage = "timeSVD++";
constexpr std::size_t kUsualEpochs = 30;
constexpr std::size_t kMostEpochs = 80;
constexpr std::size_t kPatience = 5;  // Epochs without a new best before training stops.
// The error on fewer ratings than this is too noisy to stop by.
constexpr std::ptrdiff_t kFewestHeldOut = 100;

// Training runs on one thread: an epoch takes tens of nanoseconds a rating, and each step needs the
// item terms that the one before it left.
class Training {
 public:
  Training(const TrainingSet& data, const TimeSvdOptions& options)
      : steps_(options.steps),
        random_(options.seed),
        table_(PrepareRatings(data,
                              options.variant == SvdVariant::kTimeSvdPlusPlus ? options.bins : 0,
                              random_.Bits())),
        parameters_(InitialParameters(table_, options, random_)) {
    for (std::size_t user = 0; user < table_.users.size(); ++user) {
      order_.push_back(static_cast<UserIndex>(user));
    }
  }

  void RunEpoch() {
    const float pace = std::pow(steps_.decay, static_cast<float>(epochs_++));
    random_.Shuffle(std::span(order_));
    for (std::size_t turn = 0; turn < order_.size(); ++turn) {
      FetchAhead(turn);
      DescendUser(table_, order_[turn], steps_, pace, parameters_);
    }
  }

  // Predicts only for `users`.
  TimeSvdModel ModelFor(std::span<const UserIndex> users) const {
    return ToModel(CopyFor(users, parameters_), table_);
  }

  TimeSvdModel Finish() && {
    TimeSvdModel model = ToModel(std::move(parameters_), table_);
    model.epochs = epochs_;
    return model;
  }

 private:
  // Most users have few ratings, and would spend their turn waiting for memory. Each stage here
  // follows pointers that the one before it fetched a turn earlier.
  [[gnu::always_inline]] void FetchAhead(std::size_t turn) const {
    constexpr std::size_t kMostRatings = 8;
    if (turn + 3 >= order_.size()) return;
    Prefetch(std::span(table_.users).subspan(Ordinal(order_[turn + 3]), 1));
    Prefetch(std::span(parameters_.users).subspan(Ordinal(order_[turn + 3]), 1));

    const auto first_ratings = [&](UserIndex user) {
      const std::span ratings(table_.users[Ordinal(user)].ratings);
      return ratings.first(std::min(ratings.size(), kMostRatings));
    };
    Prefetch(first_ratings(order_[turn + 2]));
    const RatingTerms& terms = parameters_.users[Ordinal(order_[turn + 2])];
    Prefetch(std::span(terms.factors));
    Prefetch(std::span(terms.factor_drift));
    Prefetch(std::span(terms.day_biases));

    const std::span days(parameters_.users[Ordinal(order_[turn + 1])].day_factors);
    Prefetch(days.first(std::min(days.size(), kMostRatings * parameters_.item_factors.columns())));
    for (const PreparedRating& rating : first_ratings(order_[turn + 1])) {
      const std::size_t item = Ordinal(rating.item);
      Prefetch(parameters_.item_factors.Row(item));
      if (parameters_.implicit.rows() > 0) Prefetch(parameters_.implicit.Row(item));
      __builtin_prefetch(parameters_.bin_biases.Row(item).data() + rating.bin);
    }
  }

  TimeSvdSteps steps_;
  Random random_;
  RatingTable table_;
  SvdParameters parameters_;
  std::vector<UserIndex> order_;
  std::size_t epochs_ = 0;
};

TimeSvdModel TrainFor(Training training, std::size_t epochs, const ProgressSink& progress) {
  for (std::size_t epoch = 0; epoch < epochs; ++epoch) {
    progress(kStage, static_cast<double>(epoch) / static_cast<double>(epochs));
    training.RunEpoch();
  }
  return std::move(training).Finish();
}

// Evenly spaced, and no more than it takes to tell one epoch from the next.
std::vector<Interaction> RowsToJudgeBy(std::span<const Interaction> held_out) {
  constexpr std::size_t kEnough = 50'000;
  std::vector<Interaction> rated;
  std::ranges::copy_if(held_out, std::back_inserter(rated), IsRated, &Interaction::rating);
  const std::size_t stride = rated.size() / kEnough + 1;
  std::vector<Interaction> judged;
  for (std::size_t row = 0; row < rated.size(); row += stride) judged.push_back(rated[row]);
  return judged;
}

// Training again for so long costs less than the memory of keeping the best parameters.
std::size_t BestEpochs(Training training, std::span<const Interaction> held_out,
                       const ProgressSink& progress) {
  const std::vector<Interaction> judged = RowsToJudgeBy(held_out);
  std::vector<UserIndex> users(judged.size());
  std::ranges::transform(judged, users.begin(), &Interaction::user);
  users.erase(std::ranges::unique(users).begin(), users.end());

  std::size_t best_epochs = 0;
  double best_error = 0;
  for (std::size_t epochs = 1; epochs <= std::min(best_epochs + kPatience, kMostEpochs); ++epochs) {
    progress(kStage, static_cast<double>(epochs - 1) / kMostEpochs);
    training.RunEpoch();
    const double error = RatingError(training.ModelFor(users), judged);
    if (epochs == 1 || error < best_error) {
      best_epochs = epochs;
      best_error = error;
    }
  }
  return best_epochs;
}

// A term that runs away makes an error non-finite, and every error is added to two biases.
bool HasDiverged(const TimeSvdModel& model) {
  return !std::ranges::all_of(model.item_biases, [](float bias) { return std::isfinite(bias); });
}

}  // namespace

absl::StatusOr<TimeSvdModel> TrainTimeSvd(const TrainingSet& data, const HeldOut& held_out,
                                          const TimeSvdOptions& options,
                                          const ProgressSink& progress) {
  const bool stops_early =
      !options.epochs &&
      std::ranges::count_if(held_out.interactions, IsRated, &Interaction::rating) >= kFewestHeldOut;
  const std::size_t epochs =
      stops_early ? BestEpochs(Training(data, options), held_out.interactions, progress)
                  : options.epochs.value_or(kUsualEpochs);
  TimeSvdModel model =
      TrainFor(Training(data, options), epochs, stops_early ? IgnoreProgress : progress);
  progress(kStage, 1);
  if (HasDiverged(model)) {
    return absl::InternalError("timeSVD++ diverged: its learning rates are too high for this data");
  }
  return model;
}

float PredictRating(const TimeSvdModel& model, UserIndex user, ItemIndex item, Time time) {
  const RatingProfile profile = ProfileAt(model.timeline, model.users[Ordinal(user)], time);
  float rating = profile.offset + model.item_biases[Ordinal(item)];
  if (model.timeline.bins > 0) {
    rating += model.bin_biases.Row(BinOf(model.timeline, time))[Ordinal(item)];
  }
  return std::inner_product(profile.factors.begin(), profile.factors.end(),
                            model.items.Row(Ordinal(item)).begin(), rating);
}

double RatingError(const TimeSvdModel& model, std::span<const Interaction> rows) {
  double squares = 0;
  double count = 0;
  for (const Interaction& row : rows) {
    if (!IsRated(row.rating)) continue;
    const double error = row.rating - PredictRating(model, row.user, row.item, row.time);
    squares += error * error;
    ++count;
  }
  return std::sqrt(squares / count);
}

}  // namespace potluck
