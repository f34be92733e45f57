// Bearer tokens, and what each may do.

#pragma once

#include <array>
#include <bitset>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "server/right.h"

namespace potluck {

struct Grant {
  std::string name;                 // Stands for the caller in logs and in sharing the workers.
  std::bitset<kRightCount> rights;  // By Right.
  std::array<unsigned char, 32> digest{};  // The token's SHA-256; the token itself is not kept.
};

// Reads lines of "NAME RIGHT,RIGHT TOKEN", blank lines and # comments. An error gives the line's
// number and never its text.
absl::StatusOr<std::vector<Grant>> ParseTokens(const std::string& text);

// Null if `token` has no grant. The time taken says nothing of how nearly it matched.
const Grant* GrantFor(std::string_view token, const std::vector<Grant>& grants);

}  // namespace potluck
