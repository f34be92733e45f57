#include "core/eval/rating_error.h"

#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include "core/data/parallel.h"
#include "core/engine/rank.h"
#include "core/eval/estimate.h"
#include "core/eval/trial.h"

namespace potluck {
namespace {

absl::StatusOr<float> Predict(const Model& model, const MemberSource& members,
                              const TestEvent& event) {
  v1::RecommendForGroupRequest request =
      RequestFor({.member_ids = event.member_ids},
                 {v1::SCORER_TIME_SVD, v1::AGGREGATION_AVERAGE, v1::SEEN_POLICY_KEEP});
  if (event.time != kNoTime) request.mutable_time()->set_seconds(event.time);
  POTLUCK_ASSIGN_OR_RETURN(const Plan plan, MakePlan(model, members, request));
  if (plan.group.members.empty()) return model.timeline->mean_rating;
  const Search search = SearchFor(model, plan);
  const std::optional<ItemIndex> item = model.catalogue.Find(event.item_id);
  return item ? Score(model.items, search, *item) : search.queries.front().offset;
}

// The interval of a root follows from that of the mean square by the delta method.
cli::Figure RootOf(std::span<const Tally> squares) {
  const Estimate square = EstimateOf(squares);
  cli::Figure root;
  root.set_mean(std::sqrt(square.mean));
  if (square.mean > 0) root.set_margin(square.margin / (2 * root.mean()));
  return root;
}

}  // namespace

absl::StatusOr<cli::RatingResult> MeasureRatings(const Model& model, const MemberSource& members,
                                                 std::span<const TestEvent> events) {
  std::vector<const TestEvent*> rated;
  for (const TestEvent& event : events) {
    if (IsRated(event.rating)) rated.push_back(&event);
  }
  const auto predict = [&](std::size_t index) { return Predict(model, members, *rated[index]); };
  POTLUCK_ASSIGN_OR_RETURN(const std::vector<float> predictions,
                           MapInParallel<float>(rated.size(), predict));
  std::vector<Tally> squares;
  std::vector<Tally> baseline_squares;
  for (std::size_t index = 0; index < rated.size(); ++index) {
    const float rating = rated[index]->rating;
    squares.push_back({std::pow(predictions[index] - rating, 2), 1});
    baseline_squares.push_back({std::pow(model.timeline->mean_rating - rating, 2), 1});
  }
  cli::RatingResult result;
  result.set_ratings(rated.size());
  *result.mutable_rmse() = RootOf(squares);
  *result.mutable_baseline_rmse() = RootOf(baseline_squares);
  return result;
}

}  // namespace potluck
