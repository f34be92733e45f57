// The limits of a request, and the checks that need no model.

#pragma once

#include <cstddef>

#include "absl/status/status.h"
#include "potluck/v1/recommender.pb.h"

namespace potluck {

inline constexpr int kMaxMembers = 1'000;  // Guests included.
inline constexpr int kDefaultLimit = 10;
inline constexpr int kMaxLimit = 1'000;
inline constexpr int kMaxItemIds = 100'000;  // Of candidates, and of excluded items.
inline constexpr int kMaxTags = 1'000;       // In each list.
inline constexpr int kMaxLikesPerGuest = 1'000;
inline constexpr int kMaxGuestLikes = 10'000;  // Items and tags, over all guests.
inline constexpr int kMaxWindowDays = 36'500;

// Members × eligible items, where each member needs a scan of their own.
inline constexpr std::size_t kMaxMemberItems = 100'000'000;

// Members × limit, for fair lists and explanations.
inline constexpr std::size_t kMaxMemberResults = 20'000;

// INVALID_ARGUMENT, starting with the field's name, unless the request is well formed.
absl::Status Validate(const v1::RecommendForGroupRequest& request);

// Whether the request gives a weight to any member or guest.
bool StatesWeights(const v1::RecommendForGroupRequest& request);

}  // namespace potluck
