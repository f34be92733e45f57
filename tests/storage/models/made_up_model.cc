#include "tests/storage/models/made_up_model.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/data/random.h"

namespace potluck {
namespace {

constexpr std::size_t kCagrWidth = 8;
constexpr std::size_t kAlsWidth = 5;
constexpr std::size_t kRatingWidth = 3;
constexpr RatingTimeline kTimeline = {
    .mean_rating = 3.5F, .first_day = -10, .last_day = 90, .bins = 2};

std::vector<float> Numbers(std::size_t count, Random& random) {
  std::vector<float> numbers(count);
  for (float& number : numbers) number = random.Normal();
  return numbers;
}

Matrix RandomMatrix(std::size_t rows, std::size_t columns, Random& random) {
  Matrix matrix(rows, columns);
  std::ranges::copy(Numbers(rows * columns, random), matrix.values().begin());
  return matrix;
}

Catalogue MakeCatalogue(std::size_t items) {
  Catalogue catalogue;
  for (std::size_t item = 0; item < items; ++item) {
    const std::string id = absl::StrCat("item-", absl::Dec(item, absl::kZeroPad5));
    catalogue.Describe(catalogue.Intern(id), {.title = absl::StrCat("Café ", item),
                                              .tags = {item % 2 == 0 ? "even" : "odd", "food"},
                                              .available = item % 7 != 6,
                                              .listed = item % 3 == 0});
  }
  return catalogue;
}

// Each optional field is used by some members and not by others.
Member MakeMember(std::size_t items, Random& random) {
  Member member{.taste = Numbers(kCagrWidth + kAlsWidth, random)};
  const bool dated = random.Below(2) == 0;
  const bool rates = random.Below(2) == 0;
  const std::size_t stride = 1 + items / 4;
  for (std::size_t index = random.Below(stride); index < items; index += 1 + random.Below(stride)) {
    const auto item = static_cast<ItemIndex>(index);
    Visit& visit = member.history.emplace_back(Visit{.item = item});
    if (dated) visit.time = (static_cast<Time>(random.Below(100)) - 10) * kSecondsPerDay;
    if (rates && random.Below(4) > 0) visit.rating = static_cast<float>(random.Below(6));
    if (random.Below(8) == 0) visit.count = 3;
    if (random.Below(8) == 0) visit.party = static_cast<Party>(random.Bits());
    member.similar_items.push_back(
        {.item = item, .strength = static_cast<float>(random.Uniform())});
  }
  if (rates) {
    member.ratings = {.bias = random.Normal(),
                      .bias_drift = random.Normal(),
                      .mean_day = 40,
                      .factors = Numbers(kRatingWidth, random),
                      .factor_drift = Numbers(kRatingWidth, random),
                      .days = {-3, 90},
                      .day_biases = Numbers(2, random),
                      .day_factors = Numbers(2 * kRatingWidth, random)};
  }
  return member;
}

}  // namespace

MadeUpModel::MadeUpModel(std::uint64_t seed, std::size_t items, std::size_t users) {
  Random random(seed);
  const std::vector widths = {kCagrWidth, kAlsWidth, kRatingWidth};
  model.catalogue = MakeCatalogue(items);
  model.index = CatalogueIndex(model.catalogue);
  const Matrix factors = RandomMatrix(items, kCagrWidth + kAlsWidth + kRatingWidth, random);
  model.items =
      ItemMatrix(factors, widths, RandomMatrix(kBiasCount + kTimeline.bins, items, random));
  model.attention = {.dimensions = kCagrWidth,
                     .heads = 2,
                     .parameters = Numbers(AttentionParameterCount(kCagrWidth), random)};
  model.timeline = kTimeline;
  for (const std::size_t width : widths) {
    model.taste_maps.push_back({.map = RandomMatrix(width, width, random), .length = 2});
  }
  std::ranges::copy(Numbers(kSignalCount, random), model.blend.begin());
  model.defaults = {.aggregation = v1::AGGREGATION_ATTENTION,
                    .seen_policy = v1::SEEN_POLICY_EXCLUDE_ALL};
  model.liked_from = 3;
  model.end_time = kTimeline.last_day * kSecondsPerDay;
  model.report.add_notes("Made up.");
  for (std::size_t user = 0; user < users; ++user) {
    members.Put(absl::StrCat("user-", user), MakeMember(items, random));
  }
}

}  // namespace potluck
