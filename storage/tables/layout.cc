#include "storage/tables/layout.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "storage/tables/decoration.h"
#include "storage/tables/record_splitter.h"
#include "storage/tables/text.h"
#include "storage/tables/time_column.h"
#include "storage/tables/time_spelling.h"
#include "storage/tables/values.h"

namespace potluck {
namespace {

constexpr std::size_t kHeaderSearchRows = 50;
constexpr std::size_t kSampleRows = 2000;
constexpr std::size_t kMaxColumns = 4096;
constexpr std::size_t kMaxNameBytes = 256;

// Those that are least likely to be part of a value come first.
constexpr std::array kSeparators = {kDoubleColon, '\t', ';', ',', '|', kSpaces};

// A position in the text.
struct Mark {
  std::size_t byte = 0;
  std::size_t line = 1;
};

// The first non-blank records from some point on, under one separator.
struct Sample {
  char separator = ',';
  std::vector<Cells> rows;
  std::vector<Mark> starts, ends;
};

Sample TakeSample(std::string_view text, Mark mark, char separator, std::size_t rows) {
  Sample sample{.separator = separator};
  RecordSplitter splitter(separator);
  while (mark.byte < std::min(text.size(), kMaxRecordBytes) && sample.rows.size() < rows) {
    const RecordSplitter::Extent extent = splitter.Split(text.substr(mark.byte, kMaxRecordBytes));
    const Mark start = std::exchange(mark, {mark.byte + extent.bytes, mark.line + extent.lines});
    if (extent.unclosed_quote || splitter.blank()) continue;
    if (IsDecoration(text.substr(start.byte, extent.bytes))) continue;
    const auto fields = splitter.fields().first(std::min(splitter.fields().size(), kMaxColumns));
    sample.rows.emplace_back(fields.begin(), fields.end());
    sample.starts.push_back(start);
    sample.ends.push_back(mark);
  }
  return sample;
}

// Moves `start` past Excel's "sep=;" line, if there is one, and returns the possible separators.
std::vector<char> TakeSeparators(std::string_view text, Mark& start) {
  const std::size_t quote = text.starts_with('"') ? 1 : 0;
  if (text.size() < quote + 5 || !IsOneOf(text.substr(quote, 4), "sep=")) {
    return {kSeparators.begin(), kSeparators.end()};
  }
  start = {.byte = RecordSplitter(kDoubleColon).Split(text).bytes, .line = 2};
  return {text[quote + 4]};
}

struct Header {
  const Sample* sample = nullptr;
  std::size_t row = 0;
};

// Whether `cell` is numbered like the values below it, as "user1" is above "user7".
bool IsFirstOfSeries(const std::string& cell, std::span<const Cells> below) {
  const std::string_view stem = std::string_view(cell).substr(0, cell.find_first_of("0123456789"));
  const auto in_series = [stem](std::string_view value) {
    return value.size() > stem.size() && value.starts_with(stem) && IsDigit(value[stem.size()]);
  };
  return in_series(cell) && !below.empty() && std::ranges::any_of(below.front(), in_series);
}

// How many roles a row names, or 0 if it is likelier to be data, such as: guest,hotel,4.5
std::size_t CountNames(const Sample& sample, std::size_t row, Table table,
                       const ColumnChoices& choices) {
  std::size_t named = 0;
  bool has_usual_name = false;
  bool has_sure_name = false;
  bool has_value = false;
  for (const std::string& cell : sample.rows[row]) {
    const Match match =
        cell.size() > kMaxNameBytes ? Match::kNone : BestMatchOf(cell, table, choices);
    if (match == Match::kNone) {
      has_value = has_value || ParseNumber(cell) || ReadTime(cell).any();
    } else if (!IsFirstOfSeries(cell, std::span(sample.rows).subspan(row + 1))) {
      ++named;
      has_usual_name |= match >= Match::kUsual;
      has_sure_name |= match == Match::kDocumented || NameKey(cell).ends_with("id");
    }
  }
  if ((has_value && !has_sure_name) || (row > 0 && !has_usual_name)) return 0;
  if (named != 1) return named;
  const bool stands_alone = sample.rows[row].size() == 1 && table == Table::kItems;
  return !has_value && sample.separator != kSpaces && (row == 0 || stands_alone) ? 1 : 0;
}

// The row that names the most roles.
std::optional<Header> FindHeader(std::span<const Sample> samples, Table table,
                                 const ColumnChoices& choices) {
  std::optional<Header> best;
  std::size_t most_named = 0;
  for (const Sample& sample : samples) {
    // The words of a title are no header, if there is any other.
    if (sample.separator == kSpaces && best && most_named >= RequiredRolesOf(table).size()) break;
    std::size_t cells = 0;  // Matching names is slow enough to need a bound.
    for (std::size_t row = 0; row < sample.rows.size() && cells < kMaxColumns; ++row) {
      cells += sample.rows[row].size();
      const std::size_t named = CountNames(sample, row, table, choices);
      if (named == 0) continue;
      // A single column fits any separator, and then quotes are still honoured.
      const bool plainer = named == most_named && row == best->row && sample.separator == ',';
      if (named <= most_named && !plainer) continue;
      best = Header{&sample, row};
      most_named = named;
    }
  }
  return best;
}

// The separator that splits the most rows.
char FindSeparator(std::span<const Sample> samples) {
  const auto split_rows = [](const Sample& sample) {
    const auto rows =
        std::ranges::count_if(sample.rows, [](const Cells& row) { return row.size() > 1; });
    return sample.separator == kSpaces ? (rows + 1) / 2 : rows;  // Titles are full of spaces.
  };
  const Sample& best = *std::ranges::max_element(samples, {}, split_rows);
  return split_rows(best) > 0 ? best.separator : ',';
}

// Moves past leading lines such as "# Directed graph".
Mark SkipComments(std::string_view text, Mark mark) {
  RecordSplitter lines(kDoubleColon);
  while (text.substr(mark.byte).starts_with("# ") || text.substr(mark.byte).starts_with("% ")) {
    mark = {mark.byte + lines.Split(text.substr(mark.byte)).bytes, mark.line + 1};
  }
  return mark;
}

Layout FixedLayout(char separator, std::size_t width, Quirk quirk,
                   std::initializer_list<std::pair<Role, std::size_t>> columns) {
  Layout layout{.separator = separator, .width = width, .quirk = quirk};
  for (const auto& [role, column] : columns) layout.columns[role] = column;
  return layout;
}

std::optional<Layout> FindPublicLayout(std::string_view text, std::string_view name, Table table) {
  using enum Role;
  RecordSplitter splitter(table == Table::kItems ? '|' : ',');
  splitter.Split(text);
  if (table == Table::kInteractions && NetflixFilmOf(splitter.fields())) {
    return FixedLayout(',', 3, Quirk::kNetflixRatings, {{kUser, 0}, {kRating, 1}, {kTimestamp, 2}});
  }
  if (table != Table::kItems || !IsDigit(text.front())) return std::nullopt;
  if (name.contains("movie_titles.")) {
    return FixedLayout(',', 3, Quirk::kNetflixTitles, {{kItem, 0}, {kTitle, 2}});
  }
  constexpr std::size_t kGenreFlagsWidth = 24;
  if (splitter.fields().size() != kGenreFlagsWidth) return std::nullopt;
  return FixedLayout('|', kGenreFlagsWidth, Quirk::kGenreFlags, {{kItem, 0}, {kTitle, 1}});
}

absl::StatusOr<Layout> WithColumns(Layout layout, absl::StatusOr<Columns> columns,
                                   const Place& place) {
  if (!columns.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat(place.ToString(), ": ", columns.status().message()));
  }
  layout.columns = *columns;
  return layout;
}

}  // namespace

std::optional<std::string_view> NetflixFilmOf(std::span<const std::string_view> fields) {
  if (fields.size() != 1 || fields[0].size() < 2 || !fields[0].ends_with(':')) return std::nullopt;
  const std::string_view id = fields[0].substr(0, fields[0].size() - 1);
  return std::ranges::all_of(id, IsDigit) ? std::optional(id) : std::nullopt;
}

absl::StatusOr<Layout> DetectLayout(std::string_view text, std::string_view name, Table table,
                                    const ColumnChoices& choices, const Layout* previous) {
  if (text.empty()) return Layout{};
  if (std::optional<Layout> layout = FindPublicLayout(text, name, table)) return *layout;

  Mark start;
  const std::vector<char> separators = TakeSeparators(text, start);
  std::vector<Sample> samples;
  samples.reserve(separators.size());
  for (const char separator : separators) {
    samples.push_back(TakeSample(text, start, separator, kHeaderSearchRows));
  }
  const std::optional<Header> header = FindHeader(samples, table, choices);
  start = header ? header->sample->starts[header->row] : SkipComments(text, start);
  const Sample sample = TakeSample(
      text, start, header ? header->sample->separator : FindSeparator(samples), kSampleRows);
  Layout layout{.separator = sample.separator, .data_start = start.byte, .first_line = start.line};
  if (sample.rows.empty()) return layout;

  const std::span<const Cells> rows = sample.rows;
  const Place place{.file = name, .line = sample.starts.front().line};
  if (header || StartsWithUnknownHeader(rows, table, choices)) {
    layout.header = rows.front();
    layout.width = layout.header.size();
    layout.data_start = sample.ends.front().byte;
    layout.first_line = sample.ends.front().line;
    const absl::StatusOr<Columns> columns =
        ColumnsByName(layout.header, rows.subspan(1), table, choices);
    if (columns.ok()) {
      layout.notes = NotesOnIgnored(layout.header, rows.subspan(1), table, choices, *columns);
    }
    if (header && header->row > 0) {
      layout.notes.push_back(
          absl::StrCat("passed over ", Counted(header->row, "row"), " above the header"));
    }
    return WithColumns(layout, columns, place);
  }
  if (previous != nullptr) {
    layout.separator = previous->separator;
    layout.width = previous->width;
    layout.quirk = previous->quirk;
    return WithColumns(layout, previous->columns, place);
  }
  // The commonest width would turn a rare fourth column into bad rows, and the greatest would let
  // a stray separator pass. Columns that fit no role are refused, which settles it.
  layout.width = std::ranges::max_element(rows, {}, &Cells::size)->size();
  return WithColumns(layout, ColumnsByPosition(rows, table, choices), place);
}

}  // namespace potluck
