#include "storage/tables/text.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/data/ids.h"

namespace potluck {
namespace {

struct Character {
  std::int32_t code = -1;  // Negative for a byte that starts no valid character.
  std::size_t bytes = 1;
};

Character FirstCharacter(std::string_view text) {
  Character character;
  const auto bytes = utf8proc_iterate(reinterpret_cast<const std::uint8_t*>(text.data()),
                                      std::ssize(text), &character.code);
  if (bytes > 0) character.bytes = bytes;
  return character;
}

// Whether the next eight bytes are all from 1 to 127.
bool StartsWithPlainWord(std::string_view text) {
  std::uint64_t word = 0;
  if (text.size() < sizeof word) return false;
  std::memcpy(&word, text.data(), sizeof word);
  return ((word | (word - 0x0101010101010101)) & 0x8080808080808080) == 0;
}

bool IsControl(std::int32_t code) {
  const bool turns_direction =
      (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return code < ' ' || (code >= 0x7f && code < 0xa0) || turns_direction;
}

}  // namespace

std::size_t ValidTextLength(std::string_view bytes) {
  std::string_view rest = bytes;
  while (!rest.empty()) {
    if (StartsWithPlainWord(rest)) {
      rest.remove_prefix(sizeof(std::uint64_t));
      continue;
    }
    const Character character = FirstCharacter(rest);
    if (character.code <= 0) break;
    rest.remove_prefix(character.bytes);
  }
  return bytes.size() - rest.size();
}

std::string Printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const Character character = FirstCharacter(text);
    for (const char byte : text.substr(0, character.bytes)) {
      if (IsControl(character.code)) {
        absl::StrAppend(&shown, "\\x", absl::Hex(static_cast<std::uint8_t>(byte), absl::kZeroPad2));
      } else {
        shown += byte;
      }
    }
    text.remove_prefix(character.bytes);
  }
  return shown;
}

std::string Quoted(std::string_view text) {
  constexpr std::size_t kShownBytes = 60;
  std::size_t shown = 0;
  while (shown < std::min(text.size(), kShownBytes)) {
    shown += FirstCharacter(text.substr(shown)).bytes;
  }
  return absl::StrCat("\"", Printable(text.substr(0, shown)), shown < text.size() ? "...\"" : "\"");
}

std::string Counted(std::size_t count, std::string_view noun) {
  return absl::StrCat(count, " ", AbslView(noun), count == 1 ? "" : "s");
}

std::string Folded(std::string_view text) {
  std::string folded = absl::AsciiStrToLower(AbslView(text));
  if (std::ranges::all_of(folded, absl::ascii_isascii)) return folded;
  const std::unique_ptr<std::uint8_t, decltype(&std::free)> normal(
      utf8proc_NFKC_Casefold(reinterpret_cast<const std::uint8_t*>(folded.c_str())), &std::free);
  return normal ? reinterpret_cast<const char*>(normal.get()) : folded;
}

bool IsOneOf(std::string_view word, std::string_view words) {
  for (const absl::string_view known : absl::StrSplit(AbslView(words), ' ', absl::SkipEmpty())) {
    if (known.size() == word.size() && absl::EqualsIgnoreCase(known, AbslView(word))) return true;
  }
  return false;
}

}  // namespace potluck
