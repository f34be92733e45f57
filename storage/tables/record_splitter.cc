#include "storage/tables/record_splitter.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/str_replace.h"
#include "core/data/ids.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

bool EndsLine(std::string_view text, std::size_t position) {
  return position == text.size() || text[position] == '\n' || text[position] == '\r';
}

// Requires EndsLine(text, position).
std::size_t AfterLineEnd(std::string_view text, std::size_t position) {
  return std::min(text.size(), position + (text.substr(position).starts_with("\r\n") ? 2 : 1));
}

// The quote that ends a field whose inner quotes are written as `escape` and a quote.
std::size_t FindClosingQuote(std::string_view text, std::size_t position, char escape) {
  for (; position < text.size(); ++position) {
    const bool pair = text[position] == escape && position + 1 < text.size() &&
                      (text[position + 1] == '"' || text[position + 1] == escape);
    if (!pair && text[position] == '"') return position;
    if (pair) ++position;
  }
  return kNowhere;
}

std::string Unescaped(std::string_view field, char escape) {
  if (escape == '"') return absl::StrReplaceAll(AbslView(field), {{R"("")", R"(")"}});
  return absl::StrReplaceAll(AbslView(field), {{R"(\")", R"(")"}, {R"(\\)", R"(\)"}});
}

std::size_t CountLineBreaks(std::string_view text) {
  std::size_t breaks = 0;
  for (std::size_t position = 0; position < text.size(); ++position) {
    if (EndsLine(text, position) && AfterLineEnd(text, position) == position + 1) ++breaks;
  }
  return breaks;
}

}  // namespace

std::string SeparatorName(char separator) {
  switch (separator) {
    case ',':
      return "commas";
    case ';':
      return "semicolons";
    case '\t':
      return "tabs";
    case '|':
      return "pipes";
    case kSpaces:
      return "spaces";
    case kDoubleColon:
      return "double colons";
    default:
      return Quoted({&separator, 1});
  }
}

RecordSplitter::RecordSplitter(char separator) : separator_(separator) {
  for (const char byte : {separator, '\n', '\r', separator == kSpaces ? '\t' : separator}) {
    ends_field_[static_cast<std::uint8_t>(byte)] = true;
  }
}

inline std::size_t RecordSplitter::SkipPadding(std::string_view text, std::size_t position) const {
  while (position < text.size() &&
         (text[position] == ' ' || (text[position] == '\t' && separator_ != '\t'))) {
    ++position;
  }
  return position;
}

inline std::size_t RecordSplitter::AddPlainField(std::string_view text, std::size_t start) {
  std::size_t end = start;
  for (; end < text.size(); ++end) {
    if (!ends_field_[static_cast<std::uint8_t>(text[end])]) continue;
    if (text[end] != kDoubleColon || text.substr(end).starts_with("::")) break;
  }
  const std::string_view field = Trimmed({text.data() + start, end - start});
  fields_.emplace_back(field.data(), field.size());
  return end;
}

std::size_t RecordSplitter::AddQuotedField(std::string_view text, std::size_t start,
                                           Extent& extent) {
  // Quotes inside are doubled, or else follow a backslash, as Spark and MySQL write them.
  for (const char escape : {'"', '\\'}) {
    const std::size_t close = FindClosingQuote(text, start + 1, escape);
    if (close == kNowhere) continue;
    const std::size_t end = separator_ == kSpaces ? close + 1 : SkipPadding(text, close + 1);
    if (end < text.size() && !ends_field_[static_cast<std::uint8_t>(text[end])]) continue;
    std::string_view field = text.substr(start + 1, close - start - 1);
    extent.lines += CountLineBreaks(field);
    if (field.find('"') != kNowhere) field = unescaped_.emplace_back(Unescaped(field, escape));
    fields_.push_back(Trimmed(field));
    return end;
  }
  // The quotes may be part of the text, as in: "Weird Al" Live
  const std::size_t end = AddPlainField(text, start);
  return FindClosingQuote(text.substr(0, end), start + 1, '"') == kNowhere ? kNowhere : end;
}

RecordSplitter::Extent RecordSplitter::Split(std::string_view text) {
  fields_.clear();
  if (!unescaped_.empty()) unescaped_.clear();
  Extent extent;
  std::size_t position = 0;
  while (true) {
    position = SkipPadding(text, position);
    const bool quoted = position < text.size() && text[position] == '"';
    position = quoted && separator_ != kDoubleColon ? AddQuotedField(text, position, extent)
                                                    : AddPlainField(text, position);
    if (position == kNowhere) {
      const std::size_t line_end = std::min(text.find_first_of("\r\n"), text.size());
      return {.bytes = AfterLineEnd(text, line_end), .unclosed_quote = true};
    }
    if (EndsLine(text, position)) break;
    position += separator_ == kDoubleColon ? 2 : 1;
  }
  extent.bytes = AfterLineEnd(text, position);
  return extent;
}

bool RecordSplitter::blank() const {
  return std::ranges::all_of(fields_, &std::string_view::empty);
}

}  // namespace potluck
