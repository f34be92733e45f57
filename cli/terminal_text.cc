#include "cli/terminal_text.h"

#include <cstddef>

#include "absl/strings/str_cat.h"

namespace potluck {
namespace {

struct Character {
  unsigned code = 0;
  std::size_t bytes = 1;
};

// Decodes only the forms that can be unsafe; the bytes of others pass one at a time.
Character FirstOf(std::string_view text) {
  const auto byte = [&](std::size_t index) { return static_cast<unsigned char>(text[index]); };
  if (byte(0) < 0x80) return {.code = byte(0)};
  if (byte(0) == 0xc2 && text.size() >= 2) return {.code = byte(1), .bytes = 2};
  if (byte(0) == 0xe2 && text.size() >= 3 && byte(1) >= 0x80 && byte(2) >= 0x80) {
    return {.code = 0x2000U | (byte(1) & 0x3fU) << 6U | (byte(2) & 0x3fU), .bytes = 3};
  }
  return {.code = ' '};
}

bool IsUnsafe(unsigned code) {
  const bool control = code < 0x20 || (code >= 0x7f && code <= 0x9f);
  const bool layout = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return control || layout;
}

}  // namespace

std::string TerminalText(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const auto [code, bytes] = FirstOf(text);
    if (IsUnsafe(code)) {
      absl::StrAppend(&safe, "\\u", absl::Hex(code, absl::kZeroPad4));
    } else {
      safe.append(text.substr(0, bytes));
    }
    text.remove_prefix(bytes);
  }
  return safe;
}

}  // namespace potluck
