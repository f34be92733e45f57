// Page tokens. A page is the best of the items that earlier pages did not show, so none repeats
// and none is skipped, whatever was recorded in between.

#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/model/model.h"

namespace potluck {

// Paging ends at a token this long, well before replies would pass gRPC's usual 4 MiB.
inline constexpr std::size_t kMaxPageTokenBytes = 2 << 20;

// Which version a request wants: the one that its token pins, else the one with its label, else
// the active one.
struct VersionChoice {
  std::optional<std::uint64_t> pinned;
  std::string label;

  auto operator<=>(const VersionChoice&) const = default;
};

// What a request's token says. Empty for a first page.
struct EarlierPages {
  Time time = kNoTime;
  std::vector<std::string> shown_item_ids;
};

// These fail with INVALID_ARGUMENT if the token is garbled, or was made for another request.
absl::StatusOr<VersionChoice> ChoiceOf(const v1::RecommendForGroupRequest& request);
absl::StatusOr<EarlierPages> ReadEarlierPages(const Model& model,
                                              const v1::RecommendForGroupRequest& request);

// The token for what follows `pages`. It is safe in a URL.
std::string TokenAfter(const Model& model, const v1::RecommendForGroupRequest& request,
                       EarlierPages pages);

}  // namespace potluck
