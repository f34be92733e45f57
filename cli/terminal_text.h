// Users' text, made safe to print.

#pragma once

#include <string>
#include <string_view>

namespace potluck {

// Spells out, as \u001b and the like, the characters of UTF-8 `text` that could drive a terminal,
// break a line or reorder one.
std::string TerminalText(std::string_view text);

}  // namespace potluck
