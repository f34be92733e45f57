#include "core/train/timesvd/rating_table.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <span>

#include "core/data/random.h"

namespace potluck {
namespace {

// When nearly all ratings are equal, the rest lie so many deviations out that steps toward them
// would diverge. No standardised rating is larger than this.
constexpr double kLargestValue = 6;

using RatedVisits = std::vector<const Visit*>;

RatedVisits LatestRatings(const History& history) {
  RatedVisits rated;
  ForEachItem(history, [&](ItemIndex /*item*/, std::span<const Visit> visits) {
    if (const Visit* latest = LatestRated(visits)) rated.push_back(latest);
  });
  return rated;
}

void MeasureRatings(std::span<const RatedVisits> users, RatingTable& table) {
  double count = 0;
  double sum = 0;
  for (const Visit* visit : std::views::join(users)) {
    ++count;
    sum += visit->rating;
  }
  const double mean = sum / count;
  double squares = 0;
  double farthest = 0;
  for (const Visit* visit : std::views::join(users)) {
    const double distance = std::abs(visit->rating - mean);
    squares += distance * distance;
    farthest = std::max(farthest, distance);
  }
  const auto unit =
      static_cast<float>(std::max(std::sqrt(squares / count), farthest / kLargestValue));
  table.timeline.mean_rating = static_cast<float>(mean);
  table.rating_unit = unit > 0 ? unit : 1;
}

void MeasureTimes(std::span<const RatedVisits> users, std::size_t bins, RatingTable& table) {
  Time first = std::numeric_limits<Time>::max();
  Time last = kNoTime;
  for (const Visit* visit : std::views::join(users)) {
    if (visit->time != kNoTime) first = std::min(first, visit->time);
    last = std::max(last, visit->time);
  }
  if (last == kNoTime) return;
  RatingTimeline& timeline = table.timeline;
  timeline.first_day = DayOf(first);
  timeline.last_day = DayOf(last);
  timeline.bins = std::min(bins, static_cast<std::size_t>(DayOf(last) - DayOf(first)) + 1);
  table.drift_unit = std::max(DriftAt(timeline, static_cast<float>(DayOf(first)), last), 1.0F);
}

void FindDays(const RatedVisits& visits, UserRatings& user) {
  for (const Visit* visit : visits) {
    if (visit->time != kNoTime) user.days.push_back(DayOf(visit->time));
  }
  if (user.days.empty()) return;
  user.mean_day = static_cast<float>(std::accumulate(user.days.begin(), user.days.end(), 0.0) /
                                     static_cast<double>(user.days.size()));
  std::ranges::sort(user.days);
  user.days.erase(std::ranges::unique(user.days).begin(), user.days.end());
}

UserRatings PrepareUser(const RatedVisits& visits, const RatingTable& table) {
  const RatingTimeline& timeline = table.timeline;
  UserRatings user;
  if (timeline.bins > 0) FindDays(visits, user);
  user.ratings.reserve(visits.size());
  for (const Visit* visit : visits) {
    PreparedRating& rating = user.ratings.emplace_back();
    rating.item = visit->item;
    rating.value = (visit->rating - timeline.mean_rating) / table.rating_unit;
    if (timeline.bins == 0) continue;
    rating.bin = static_cast<std::uint32_t>(BinOf(timeline, visit->time));
    if (visit->time == kNoTime) continue;
    rating.drift = DriftAt(timeline, user.mean_day, visit->time) / table.drift_unit;
    rating.day = static_cast<std::uint32_t>(
        std::ranges::lower_bound(user.days, DayOf(visit->time)) - user.days.begin());
  }
  return user;
}

}  // namespace

RatingTable PrepareRatings(const TrainingSet& data, std::size_t bins, std::uint64_t seed) {
  std::vector<RatedVisits> users;
  users.reserve(data.histories.size());
  for (const History& history : data.histories) users.push_back(LatestRatings(history));

  RatingTable table{.item_count = data.tables.catalogue.size()};
  MeasureRatings(users, table);
  if (bins > 0) MeasureTimes(users, bins, table);
  Random random(seed);
  table.users.reserve(users.size());
  for (const RatedVisits& visits : users) {
    random.Shuffle(std::span(table.users.emplace_back(PrepareUser(visits, table)).ratings));
  }
  return table;
}

}  // namespace potluck
