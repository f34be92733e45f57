#include "server/tokens.h"

#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <algorithm>
#include <cstddef>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace potluck {
namespace {

constexpr std::size_t kShortestToken = 16;

decltype(Grant::digest) Sha256(std::string_view token) {
  decltype(Grant::digest) digest{};
  SHA256(reinterpret_cast<const unsigned char*>(token.data()), token.size(), digest.data());
  return digest;
}

absl::StatusOr<Grant> ParseGrant(const std::vector<std::string>& words) {
  if (words.size() != 3) return absl::InvalidArgumentError("is not NAME RIGHTS TOKEN");
  const std::string& token = words[2];
  if (token.size() < kShortestToken || !std::ranges::all_of(token, absl::ascii_isgraph)) {
    return absl::InvalidArgumentError(
        "needs a token of 16 or more ASCII characters, as from `openssl rand -hex 32`");
  }
  Grant grant{.name = words[0], .digest = Sha256(token)};
  for (const absl::string_view name : absl::StrSplit(words[1], ',')) {
    const auto* right = std::ranges::find(kRightNames, name);
    if (right == kRightNames.end()) {
      return absl::InvalidArgumentError("has a right other than read, record and administer");
    }
    grant.rights.set(right - kRightNames.begin());
  }
  return grant;
}

}  // namespace

absl::StatusOr<std::vector<Grant>> ParseTokens(const std::string& text) {
  std::vector<Grant> grants;
  int number = 0;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    const std::vector<std::string> words =
        absl::StrSplit(line, absl::ByAnyChar(" \t\r"), absl::SkipEmpty());
    if (words.empty() || words.front().starts_with('#')) continue;
    absl::StatusOr<Grant> grant = ParseGrant(words);
    if (grant.ok() && GrantFor(words.back(), grants) != nullptr) {
      grant = absl::InvalidArgumentError("repeats a token");
    }
    if (!grant.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat("line ", number, " ", grant.status().message()));
    }
    grants.push_back(*std::move(grant));
  }
  return grants;
}

const Grant* GrantFor(std::string_view token, const std::vector<Grant>& grants) {
  const auto digest = Sha256(token);
  const Grant* found = nullptr;
  for (const Grant& grant : grants) {
    if (CRYPTO_memcmp(digest.data(), grant.digest.data(), digest.size()) == 0) found = &grant;
  }
  return found;
}

}  // namespace potluck
