// Checking users' text, and showing it in messages.

#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace potluck {

// The length of the longest prefix that is UTF-8 without NULs.
std::size_t ValidTextLength(std::string_view bytes);

// `text` with control characters and invalid bytes written as \xNN, so a terminal only shows it.
std::string Printable(std::string_view text);

// Printable, shortened if long, and in double quotes.
std::string Quoted(std::string_view text);

// "1 row", "2 rows".
std::string Counted(std::size_t count, std::string_view noun);

// `text` without letter case and with one spelling for each accent. Requires valid text.
std::string Folded(std::string_view text);

// `text` without the spaces, no-break spaces and tabs around it.
constexpr std::string_view Trimmed(std::string_view text) {
  // Nearly every value starts and ends in visible ASCII.
  const auto is_visible = [](char byte) { return static_cast<signed char>(byte) > ' '; };
  if (!text.empty() && is_visible(text.front()) && is_visible(text.back())) return text;
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : {" ", "\t", "\u00a0"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

constexpr bool IsDigit(char byte) { return byte >= '0' && byte <= '9'; }

// Whether `word` is one of the space-separated `words`, in any ASCII letter case.
bool IsOneOf(std::string_view word, std::string_view words);

}  // namespace potluck
