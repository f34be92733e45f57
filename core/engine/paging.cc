#include "core/engine/paging.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "absl/strings/escaping.h"
#include "core/data/random.h"
#include "core/data/status.h"
#include "potluck/store/page_token.pb.h"

namespace potluck {
namespace {

using Request = v1::RecommendForGroupRequest;

// Order and repeats do not matter.
std::uint64_t HashOfSet(const google::protobuf::RepeatedPtrField<std::string>& texts) {
  std::vector<std::uint64_t> hashes(texts.size());
  std::ranges::transform(texts, hashes.begin(), StableHash);
  std::ranges::sort(hashes);
  return std::reduce(hashes.begin(), std::unique(hashes.begin(), hashes.end()));
}

// Catches mistakes, not forgery: a forged token does no more than `excluded_item_ids` could.
std::uint32_t CheckOf(const store::PageToken& token, const Request& request) {
  std::uint64_t hash = 0;
  const auto add = [&hash](std::uint64_t part) { hash = Mix(hash + part + 1); };
  add(token.version());
  add(token.time());
  for (const std::string& id : token.item_ids()) add(StableHash(id));
  add(HashOfSet(request.member_ids()));
  add(request.guests_size());
  add(request.scorer());
  add(request.aggregation());
  add(request.seen_policy());
  add(HashOfSet(request.tags().all_of()));
  add(HashOfSet(request.tags().any_of()));
  add(HashOfSet(request.tags().none_of()));
  add(StableHash(request.model()));
  return static_cast<std::uint32_t>(hash);
}

absl::Status NotOurs() {
  return absl::InvalidArgumentError(
      "page_token: it is garbled, or belongs to other members or settings; pass the last reply's "
      "next_page_token and leave the rest of the request as it was");
}

absl::StatusOr<store::PageToken> TokenOf(const Request& request) {
  constexpr std::int64_t kLongestTime = std::int64_t{1} << 38;  // Past the year 9999.
  if (request.page_token().size() > kMaxPageTokenBytes) {
    return absl::InvalidArgumentError(
        "page_token: paging ends when the items shown fill 2 MiB; divide the list with filters");
  }
  std::string bytes;
  store::PageToken token;
  if (!absl::WebSafeBase64Unescape(request.page_token(), &bytes) || !token.ParseFromString(bytes) ||
      token.time() < -kLongestTime || token.time() > kLongestTime ||
      token.check() != CheckOf(token, request)) {
    return NotOurs();
  }
  return token;
}

}  // namespace

absl::StatusOr<VersionChoice> ChoiceOf(const Request& request) {
  if (request.page_token().empty()) return VersionChoice{.label = request.model()};
  POTLUCK_ASSIGN_OR_RETURN(const store::PageToken token, TokenOf(request));
  return VersionChoice{.pinned = token.version()};
}

absl::StatusOr<EarlierPages> ReadEarlierPages(const Model& model, const Request& request) {
  EarlierPages pages;
  if (request.page_token().empty()) return pages;
  POTLUCK_ASSIGN_OR_RETURN(const store::PageToken token, TokenOf(request));
  if (token.version() != model.version) return NotOurs();
  if (token.has_time()) pages.time = token.time();
  pages.shown_item_ids.assign(token.item_ids().begin(), token.item_ids().end());
  return pages;
}

std::string TokenAfter(const Model& model, const Request& request, EarlierPages pages) {
  store::PageToken token;
  token.set_version(model.version);
  if (pages.time != kNoTime) token.set_time(pages.time);
  for (std::string& id : pages.shown_item_ids) token.add_item_ids(std::move(id));
  token.set_check(CheckOf(token, request));
  return absl::WebSafeBase64Escape(token.SerializeAsString());
}

}  // namespace potluck
