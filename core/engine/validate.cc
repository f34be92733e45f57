#include "core/engine/validate.h"

#include <algorithm>
#include <cstdint>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "core/data/ids.h"
#include "core/data/status.h"

namespace potluck {
namespace {

using Request = v1::RecommendForGroupRequest;
using Strings = google::protobuf::RepeatedPtrField<std::string>;

constexpr double kMaxWeight = 1e12;

// The years 1 to 9999, as Timestamp defines them.
constexpr std::int64_t kEarliestSecond = -62'135'596'800;
constexpr std::int64_t kLatestSecond = 253'402'300'799;

template <typename... Pieces>
absl::Status Invalid(absl::string_view field, const Pieces&... pieces) {
  return absl::InvalidArgumentError(absl::StrCat(field, ": ", pieces...));
}

absl::Status CheckIds(absl::string_view field, const Strings& ids, int most) {
  if (ids.size() > most) return Invalid(field, ids.size(), " entries, but the most is ", most);
  for (int index = 0; index < ids.size(); ++index) {
    if (ids[index].empty()) return Invalid(field, "entry ", index, " is empty");
    if (ids[index].size() > kMaxIdBytes) {
      return Invalid(field, "entry ", index, " is longer than ", kMaxIdBytes, " bytes");
    }
  }
  return absl::OkStatus();
}

absl::Status CheckRange(absl::string_view field, double value, double most) {
  if (value >= 0 && value <= most) return absl::OkStatus();
  return Invalid(field, value, " is not from 0 to ", most);
}

absl::Status CheckMembers(const Request& request) {
  POTLUCK_RETURN_IF_ERROR(CheckIds("member_ids", request.member_ids(), kMaxMembers));
  const int people = request.member_ids_size() + request.guests_size();
  if (people == 0) return Invalid("member_ids", "give at least one member or guest");
  if (people > kMaxMembers) {
    return Invalid("guests", people, " members and guests, but the most is ", kMaxMembers);
  }
  int likes = 0;
  for (const v1::Guest& guest : request.guests()) {
    POTLUCK_RETURN_IF_ERROR(
        CheckIds("guests.liked_item_ids", guest.liked_item_ids(), kMaxLikesPerGuest));
    POTLUCK_RETURN_IF_ERROR(CheckIds("guests.liked_tags", guest.liked_tags(), kMaxLikesPerGuest));
    POTLUCK_RETURN_IF_ERROR(CheckRange("guests.weight", guest.weight(), kMaxWeight));
    likes += guest.liked_item_ids_size() + guest.liked_tags_size();
  }
  if (likes > kMaxGuestLikes) {
    return Invalid("guests", likes, " liked items and tags, but the most is ", kMaxGuestLikes);
  }
  return absl::OkStatus();
}

absl::Status CheckEnums(const Request& request) {
  if (!v1::Scorer_IsValid(request.scorer())) {
    return Invalid("scorer", "unknown value ", request.scorer());
  }
  if (!v1::Aggregation_IsValid(request.aggregation())) {
    return Invalid("aggregation", "unknown value ", request.aggregation());
  }
  if (!v1::SeenPolicy_IsValid(request.seen_policy())) {
    return Invalid("seen_policy", "unknown value ", request.seen_policy());
  }
  return absl::OkStatus();
}

absl::Status CheckWeights(const Request& request) {
  const v1::Aggregation aggregation = request.aggregation();
  if (!StatesWeights(request)) {
    if (aggregation != v1::AGGREGATION_WEIGHTED) return absl::OkStatus();
    return Invalid("weights", "AGGREGATION_WEIGHTED needs at least one");
  }
  if (aggregation != v1::AGGREGATION_UNSPECIFIED && aggregation != v1::AGGREGATION_WEIGHTED &&
      aggregation != v1::AGGREGATION_FAIR) {
    return Invalid("weights", "only AGGREGATION_WEIGHTED and AGGREGATION_FAIR take them");
  }
  const absl::flat_hash_set<absl::string_view> members(request.member_ids().begin(),
                                                       request.member_ids().end());
  for (const auto& [id, weight] : request.weights()) {
    if (!members.contains(id)) return Invalid("weights", "a key is not among member_ids");
    POTLUCK_RETURN_IF_ERROR(CheckRange("weights", weight, kMaxWeight));
  }
  return absl::OkStatus();
}

absl::Status CheckTime(const Request& request) {
  const google::protobuf::Timestamp& time = request.time();
  if (time.seconds() < kEarliestSecond || time.seconds() > kLatestSecond) {
    return Invalid("time", time.seconds(), " seconds is outside the years 1 to 9999");
  }
  POTLUCK_RETURN_IF_ERROR(CheckRange("time.nanos", time.nanos(), 999'999'999));
  POTLUCK_RETURN_IF_ERROR(
      CheckRange("activity_window_days", request.activity_window_days(), kMaxWindowDays));
  return CheckRange("activity_smoothing", request.activity_smoothing(), kMaxWeight);
}

absl::Status CheckFilters(const Request& request) {
  POTLUCK_RETURN_IF_ERROR(
      CheckIds("candidates.item_ids", request.candidates().item_ids(), kMaxItemIds));
  POTLUCK_RETURN_IF_ERROR(CheckIds("excluded_item_ids", request.excluded_item_ids(), kMaxItemIds));
  POTLUCK_RETURN_IF_ERROR(CheckIds("tags.all_of", request.tags().all_of(), kMaxTags));
  POTLUCK_RETURN_IF_ERROR(CheckIds("tags.any_of", request.tags().any_of(), kMaxTags));
  return CheckIds("tags.none_of", request.tags().none_of(), kMaxTags);
}

}  // namespace

absl::Status Validate(const Request& request) {
  POTLUCK_RETURN_IF_ERROR(CheckMembers(request));
  POTLUCK_RETURN_IF_ERROR(CheckRange("limit", request.limit(), kMaxLimit));
  POTLUCK_RETURN_IF_ERROR(CheckEnums(request));
  POTLUCK_RETURN_IF_ERROR(CheckWeights(request));
  POTLUCK_RETURN_IF_ERROR(CheckTime(request));
  return CheckFilters(request);
}

bool StatesWeights(const Request& request) {
  return !request.weights().empty() ||
         std::ranges::any_of(request.guests(), &v1::Guest::has_weight);
}

}  // namespace potluck
