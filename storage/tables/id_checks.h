// Ids stay as typed. These checks say when two spellings were probably meant to be one id.

#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace potluck {

using Ids = std::span<const std::string_view>;

// Two ids that differ only as 516 does from 516.0, 0516 or 5.16e+02, or in letter case, the
// coding of accents or a final full stop.
struct Lookalikes {
  std::string_view first;
  std::string_view second;
  std::size_t count = 0;  // Of all such pairs.
};

// The ids of `added` that look like one of `known`, which is `first`.
std::optional<Lookalikes> FindLookalikes(Ids known, Ids added);

// Notes on anything odd among distinct `ids`. `kind` is "user" or "item".
std::vector<std::string> NotesOnIds(Ids ids, const std::string& kind);

}  // namespace potluck
