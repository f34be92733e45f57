#include "storage/models/version_marks.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "core/data/status.h"
#include "storage/models/durable_files.h"

namespace potluck {
namespace {

constexpr const char* kActiveFile = "ACTIVE";
constexpr const char* kLabelsFile = "LABELS";
constexpr const char* kGoodFile = "GOOD";
constexpr const char* kLastFile = "LAST";
constexpr const char* kHeld = "held";

// Every line of every file is a version's number, and perhaps one word.
struct Line {
  std::uint64_t version = 0;
  std::string word;
};

std::string LineOf(std::uint64_t version, const std::string& word = "") {
  return absl::StrCat(FolderName(version), word.empty() ? "" : " ", word, "\n");
}

enum class Empty { kAllowed, kGarbled };

absl::StatusOr<std::vector<Line>> ReadLines(const std::filesystem::path& file, Empty empty) {
  POTLUCK_ASSIGN_OR_RETURN(const std::optional<std::string> text, ReadSmallFile(file));
  std::vector<Line> lines;
  if (!text) return lines;
  const auto garbled = [&file] {
    return absl::DataLossError(absl::StrCat(file.string(), " does not hold a version number"));
  };
  for (const absl::string_view row : absl::StrSplit(*text, '\n', absl::SkipWhitespace())) {
    const std::pair<std::string, std::string> parts =
        absl::StrSplit(absl::StripAsciiWhitespace(row), ' ');
    Line& line = lines.emplace_back(Line{.word = parts.second});
    if (!absl::SimpleAtoi(parts.first, &line.version)) return garbled();
    if (!line.word.empty() && !CheckLabel(line.word).ok()) return garbled();
  }
  if (lines.empty() && empty == Empty::kGarbled) return garbled();
  return lines;
}

}  // namespace

absl::Status CheckLabel(std::string_view label) {
  const auto allowed = [](char byte) {
    return absl::ascii_isalnum(byte) || byte == '.' || byte == '-' || byte == '_';
  };
  if (!label.empty() && label.size() <= 64 && std::ranges::all_of(label, allowed)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      "label: use 1 to 64 letters, digits, dots, dashes or underscores");
}

std::string FolderName(std::uint64_t version) { return absl::StrFormat("%06d", version); }

absl::StatusOr<ActiveMark> VersionMarks::ReadActive() const {
  POTLUCK_ASSIGN_OR_RETURN(const auto lines, ReadLines(models_ / kActiveFile, Empty::kGarbled));
  if (lines.empty()) return ActiveMark();
  return ActiveMark{.version = lines[0].version, .held = lines[0].word == kHeld};
}

absl::Status VersionMarks::WriteActive(std::uint64_t version, bool held) const {
  return ReplaceFile(models_ / kActiveFile, LineOf(version, held ? kHeld : ""));
}

absl::StatusOr<Labels> VersionMarks::ReadLabels() const {
  POTLUCK_ASSIGN_OR_RETURN(const auto lines, ReadLines(models_ / kLabelsFile, Empty::kAllowed));
  Labels labels;
  for (const Line& line : lines) {
    if (!line.word.empty()) labels[line.word] = line.version;
  }
  return labels;
}

absl::Status VersionMarks::WriteLabels(const Labels& labels) const {
  std::string text;
  for (const auto& [label, version] : labels) text += LineOf(version, label);
  return ReplaceFile(models_ / kLabelsFile, text);
}

absl::StatusOr<std::vector<std::uint64_t>> VersionMarks::ReadGood() const {
  POTLUCK_ASSIGN_OR_RETURN(const auto lines, ReadLines(models_ / kGoodFile, Empty::kAllowed));
  std::vector<std::uint64_t> versions(lines.size());
  std::ranges::transform(lines, versions.begin(), &Line::version);
  return versions;
}

absl::Status VersionMarks::WriteGood(const std::vector<std::uint64_t>& versions) const {
  std::string text;
  for (const std::uint64_t version : versions) text += LineOf(version);
  return ReplaceFile(models_ / kGoodFile, text);
}

absl::StatusOr<std::uint64_t> VersionMarks::ReadLast() const {
  POTLUCK_ASSIGN_OR_RETURN(const auto lines, ReadLines(models_ / kLastFile, Empty::kGarbled));
  return lines.empty() ? 0 : lines[0].version;
}

absl::Status VersionMarks::WriteLast(std::uint64_t version) const {
  return ReplaceFile(models_ / kLastFile, LineOf(version));
}

}  // namespace potluck
