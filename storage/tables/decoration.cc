#include "storage/tables/decoration.h"

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "storage/tables/schema.h"
#include "storage/tables/text.h"

namespace potluck {

bool IsDecoration(std::string_view text) {
  // \x1a is how DOS programs end a file.
  constexpr std::string_view kMarks = "-=+|:,; \t\r\n\x1a";
  while (!text.empty() && !absl::ascii_isalnum(text.front())) {
    if (text.starts_with("```")) {
      text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
    } else if (kMarks.contains(text.front())) {
      text.remove_prefix(1);
    } else {
      return false;
    }
  }
  return text.empty();
}

bool IsFooter(std::span<const std::string_view> fields) {
  const auto label = std::ranges::find_if_not(fields, &std::string_view::empty);
  if (label == fields.end()) return false;
  if (IsOneOf(NameKey(*label), "total totals grandtotal")) return true;
  if (!label->starts_with('(') && !IsDigit(label->front())) return false;
  std::string words;
  for (const std::string_view field : fields) words += NameKey(field);
  std::erase_if(words, IsDigit);
  const bool counts = label->starts_with('(') && IsOneOf(words, "row rows");
  return counts || IsOneOf(words, "rowaffected rowsaffected rowsselected rowinsetsec rowsinsetsec");
}

}  // namespace potluck
