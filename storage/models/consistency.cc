#include "storage/models/consistency.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <limits>
#include <tuple>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/data/status.h"

namespace potluck {
namespace {

// Checks one part, given whether it has the right shape and all the numbers in it.
absl::Status CheckPart(const char* part, bool fits,
                       std::initializer_list<std::span<const float>> numbers = {}) {
  if (!std::ranges::all_of(numbers, AllFinite)) {
    return absl::InvalidArgumentError(absl::StrCat("a non-finite value in ", part));
  }
  if (fits) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("a wrong size, order or index in ", part));
}

absl::Status CheckItems(const Model& model) {
  const ItemMatrix& items = model.items;
  const std::size_t bins = model.timeline ? model.timeline->bins : 0;
  const bool fits =
      items.size() == model.catalogue.size() && items.block_widths().size() == kBlockCount &&
      items.biases().rows() == kBiasCount + bins && items.biases().columns() == items.size();
  return CheckPart("the item matrix", fits, {items.factors().values(), items.biases().values()});
}

absl::Status CheckAttention(const Attention& attention, std::size_t width) {
  const bool fits = attention.dimensions == width && attention.heads > 0 &&
                    attention.heads <= width && width % attention.heads == 0 &&
                    attention.parameters.size() == AttentionParameterCount(width);
  return CheckPart("the attention network", fits, {attention.parameters});
}

absl::Status CheckTasteMaps(const Model& model) {
  POTLUCK_RETURN_IF_ERROR(CheckPart("the taste maps", model.taste_maps.size() == kBlockCount));
  for (std::size_t block = 0; block < kBlockCount; ++block) {
    const auto& [map, length] = model.taste_maps[block];
    const std::size_t width = model.items.block_widths()[block];
    const bool fits = map.rows() == width && map.columns() == width;
    POTLUCK_RETURN_IF_ERROR(CheckPart("the taste maps", fits, {map.values(), std::array{length}}));
  }
  return absl::OkStatus();
}

absl::Status CheckRatingTerms(const RatingTerms& terms, std::size_t width) {
  const std::size_t used = terms.factors.size();
  const auto empty_or = [](const std::vector<float>& values, std::size_t size) {
    return values.empty() || values.size() == size;
  };
  const bool fits = empty_or(terms.factors, width) && empty_or(terms.factor_drift, used) &&
                    std::ranges::is_sorted(terms.days) &&
                    terms.day_biases.size() == terms.days.size() &&
                    terms.day_factors.size() == terms.days.size() * used;
  return CheckPart("a user's rating terms", fits,
                   {std::array{terms.bias, terms.bias_drift, terms.mean_day}, terms.factors,
                    terms.factor_drift, terms.day_biases, terms.day_factors});
}

absl::Status CheckHistory(const History& history, std::size_t items) {
  for (const Visit& visit : history) {
    if (std::isinf(visit.rating)) return CheckPart("a user's history", true, {{&visit.rating, 1}});
  }
  const auto order = [](const Visit& visit) { return std::tuple(visit.item, visit.time); };
  return CheckPart("a user's history",
                   std::ranges::is_sorted(history, {}, order) &&
                       (history.empty() || Ordinal(history.back().item) < items));
}

absl::Status CheckLeads(const std::vector<Lead>& leads, std::size_t items) {
  for (const Lead& lead : leads) {
    if (!std::isfinite(lead.strength))
      return CheckPart("a user's leads", true, {{&lead.strength, 1}});
  }
  return CheckPart("a user's leads", std::ranges::is_sorted(leads, {}, &Lead::item) &&
                                         (leads.empty() || Ordinal(leads.back().item) < items));
}

}  // namespace

bool AllFinite(std::span<const float> values) {
  int faults = 0;  // No early exit, so that the loop is vectorised.
  for (const float value : values) {
    faults |= std::abs(value) <= std::numeric_limits<float>::max() ? 0 : 1;
  }
  return faults == 0;
}

absl::Status CheckModel(const Model& model) {
  POTLUCK_RETURN_IF_ERROR(CheckItems(model));
  if (model.attention) {
    POTLUCK_RETURN_IF_ERROR(CheckAttention(*model.attention, WidthOf(model, Block::kCagr)));
  }
  if (const auto& timeline = model.timeline) {
    POTLUCK_RETURN_IF_ERROR(CheckPart("the rating timeline",
                                      timeline->first_day <= timeline->last_day,
                                      {std::array{timeline->mean_rating}}));
  }
  POTLUCK_RETURN_IF_ERROR(CheckTasteMaps(model));
  POTLUCK_RETURN_IF_ERROR(CheckPart("the blend", true, {model.blend}));
  return CheckPart("the defaults",
                   v1::Aggregation_IsValid(model.defaults.aggregation) &&
                       v1::SeenPolicy_IsValid(model.defaults.seen_policy),
                   {std::array{model.liked_from}});
}

MemberShape MemberShapeOf(const Model& model) {
  return {.items = model.catalogue.size(),
          .taste_width = WidthOf(model, Block::kCagr) + WidthOf(model, Block::kAls),
          .rating_width = WidthOf(model, Block::kTimeSvd)};
}

absl::Status CheckMember(const Member& member, const MemberShape& shape) {
  POTLUCK_RETURN_IF_ERROR(
      CheckPart("a user's taste", member.taste.size() == shape.taste_width, {member.taste}));
  POTLUCK_RETURN_IF_ERROR(CheckRatingTerms(member.ratings, shape.rating_width));
  POTLUCK_RETURN_IF_ERROR(CheckHistory(member.history, shape.items));
  return CheckLeads(member.similar_items, shape.items);
}

absl::Status CheckMembers(const MemberTable& members, const MemberShape& shape) {
  for (std::size_t user = 0; user < members.ids().size(); ++user) {
    POTLUCK_RETURN_IF_ERROR(CheckMember(members[static_cast<UserIndex>(user)], shape));
  }
  return absl::OkStatus();
}

}  // namespace potluck
