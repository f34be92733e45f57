// Cuts text into records and fields. libcsv would not do: it has neither "::" nor runs of spaces,
// and cannot both allow 12" inside a field and report a quote that is never closed.

#pragma once

#include <array>
#include <cstddef>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace potluck {

// The longest record, and so the longest field.
inline constexpr std::size_t kMaxRecordBytes = 1 << 20;

// Two separators stand for more than one byte.
inline constexpr char kDoubleColon = ':';  // "::", with no quoting.
inline constexpr char kSpaces = ' ';       // Any run of spaces and tabs.

// Such as "commas" or "tabs".
std::string SeparatorName(char separator);

class RecordSplitter {
 public:
  struct Extent {
    std::size_t bytes = 0;        // With the line end: \n, \r\n or \r.
    std::size_t lines = 1;        // More if quoted fields hold line breaks.
    bool unclosed_quote = false;  // If so, the extent is one line and the fields mean nothing.
  };

  explicit RecordSplitter(char separator);

  // Splits the first record of a non-empty `text`.
  Extent Split(std::string_view text);

  // Without quotes and surrounding spaces. Valid until the next Split, while the text lives.
  std::span<const std::string_view> fields() const { return fields_; }

  // Whether the record has nothing but separators and spaces.
  bool blank() const;

 private:
  // Each returns the position of what follows the field: a separator, a line end or the end.
  std::size_t AddPlainField(std::string_view text, std::size_t start);
  // Returns npos if the quote is not properly closed.
  std::size_t AddQuotedField(std::string_view text, std::size_t start, Extent& extent);

  std::size_t SkipPadding(std::string_view text, std::size_t position) const;

  char separator_;
  std::array<bool, 256> ends_field_{};
  std::vector<std::string_view> fields_;
  std::deque<std::string> unescaped_;  // The fields that had quotes inside.
};

}  // namespace potluck
