#include "storage/tables/read_table.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/data/status.h"
#include "storage/tables/decode.h"
#include "storage/tables/decoration.h"
#include "storage/tables/layout.h"
#include "storage/tables/text.h"
#include "storage/tables/text_window.h"

namespace potluck {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

absl::Status At(const std::string& where, const absl::Status& failure) {
  return {failure.code(), absl::StrCat(where, ": ", failure.message())};
}

absl::Status InvalidText(std::string_view record, const std::string& encoding) {
  const bool wide = record.starts_with("\xff\xfe") || record.starts_with("\xfe\xff") ||
                    4 * std::ranges::count(record, '\0') > std::ssize(record);
  const std::size_t valid = ValidTextLength(record);
  const bool stray_nul = !wide && record.substr(valid).starts_with('\0');
  record = record.substr(0, record.find_last_not_of("\r\n") + 1);
  record.remove_prefix(std::max<std::size_t>(valid, 30) - 30);
  if (stray_nul) {
    return absl::InvalidArgumentError(
        absl::StrCat(Quoted(record), " holds a NUL byte; remove it, as with: tr -d '\\000'"));
  }
  return absl::InvalidArgumentError(absl::StrCat(
      Quoted(record), " is not ", encoding.empty() ? "UTF-8" : Printable(encoding),
      " text; name the file's encoding, as in --encoding ", wide ? "utf-16" : "windows-1252"));
}

std::string FirstLine(std::string_view record) {
  return Quoted(record.substr(0, record.find_first_of("\r\n")));
}

// The titles of MovieLens 100K and 1M and of the Netflix Prize were published in Latin-1. Those of
// MovieLens 10M are UTF-8, under the same name.
bool MayBeLatin1(const TableFile& file) {
  const std::string name = std::filesystem::path(file.name).filename();
  return name.starts_with("u.item") || name.starts_with("movies.dat") ||
         name.starts_with("movie_titles.");
}

absl::StatusOr<TextWindow> OpenText(const TableFile& file, std::size_t parts,
                                    const std::string& encoding) {
  POTLUCK_ASSIGN_OR_RETURN(std::unique_ptr<ByteStream> stream, OpenUnpacked(file, parts));
  if (!encoding.empty()) {
    POTLUCK_ASSIGN_OR_RETURN(stream, Converted(std::move(stream), encoding));
  }
  TextWindow window(std::move(stream));
  POTLUCK_RETURN_IF_ERROR(window.Refill());
  if (encoding.empty() && MayBeLatin1(file) &&
      ValidTextLength(window.text()) < window.text().size()) {
    return OpenText(file, parts, "ISO-8859-1");
  }
  if (window.text().starts_with(kByteOrderMark)) window.Consume(kByteOrderMark.size());
  return window;
}

void Describe(const Layout& layout, TableSummary& summary) {
  summary.separator = SeparatorName(layout.separator);
  summary.has_header = !layout.header.empty();
  for (const std::string& note : layout.notes) {
    summary.notes.push_back(summary.files.back() + ": " + note);
  }
  for (std::size_t column = 0; column < layout.width; ++column) {
    const std::string name =
        summary.has_header ? Printable(layout.header[column]) : absl::StrCat("column ", column + 1);
    const auto& columns = layout.columns.values;
    if (const auto found = std::ranges::find(columns, column); found != columns.end()) {
      summary.columns.emplace_back(static_cast<Role>(found - columns.begin()), name);
    } else if (!name.empty() && layout.quirk == Quirk::kNone) {
      summary.ignored_columns.push_back(name);
    }
  }
}

class TableReader {
 public:
  TableReader(Table table, const TableOptions& options, ColumnChoices choices, TimeColumn& times,
              RowSink sink)
      : options_(options),
        choices_(std::move(choices)),
        times_(times),
        sink_(sink),
        summary_{.table = table} {}

  absl::Status ReadPart(const TableFile& file, std::size_t parts) {
    summary_.files.push_back(file.name);
    absl::StatusOr<TextWindow> window = OpenText(file, parts, options_.encoding);
    if (!window.ok()) return At(file.name, window.status());
    POTLUCK_RETURN_IF_ERROR(CheckFirstLine(window->text(), file));
    POTLUCK_ASSIGN_OR_RETURN(const Layout layout,
                             DetectLayout(window->text(), file.name, summary_.table, choices_,
                                          previous_ ? &*previous_ : nullptr));
    if (layout.width > 0) {
      if (!previous_) Describe(layout, summary_);
      previous_ = layout;
    }
    window->Consume(layout.data_start);
    return ReadRows(*window, layout, {.file = file.name, .line = layout.first_line});
  }

  TableSummary& summary() { return summary_; }

 private:
  static absl::Status TooLong(const Place& place) {
    return absl::ResourceExhaustedError(
        place.ToString() +
        ": the row is over the limit of 1 MiB; look for an unclosed quote, or shorten the field");
  }

  // A file that is no text at all must not be reported as lacking columns.
  absl::Status CheckFirstLine(std::string_view text, const TableFile& file) const {
    const Place place{.file = file.name, .line = 1};
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    if (ValidTextLength(line) < line.size()) {
      return At(place.ToString(), InvalidText(line, options_.encoding));
    }
    return line.size() > kMaxRecordBytes ? TooLong(place) : absl::OkStatus();
  }

  absl::Status ReadRows(TextWindow& window, const Layout& layout, Place place) {
    RecordSplitter splitter(layout.separator);
    RowParser parser(layout, times_);
    while (true) {
      if (window.needs_refill()) {
        const absl::Status read = window.Refill();
        if (!read.ok()) return At(std::string(place.file), read);
      }
      const std::string_view text = window.text().substr(0, kMaxRecordBytes + 1);
      if (text.starts_with(kByteOrderMark)) {  // Files were joined here.
        window.Consume(kByteOrderMark.size());
        continue;
      }
      if (text.empty()) return absl::OkStatus();
      const RecordSplitter::Extent extent = splitter.Split(text);
      if (extent.bytes > kMaxRecordBytes) return TooLong(place);
      const std::string_view record = text.substr(0, extent.bytes);
      if (!window.Consume(extent.bytes)) {
        POTLUCK_RETURN_IF_ERROR(Reject(InvalidText(record, options_.encoding), place));
      } else if (extent.unclosed_quote) {
        POTLUCK_RETURN_IF_ERROR(Reject(UnclosedQuote(record), place));
      } else if (!splitter.blank() && !IsDecoration(record) &&
                 !parser.TakeHeading(splitter.fields())) {
        if (IsDecoration(window.text()) && IsFooter(splitter.fields())) {
          summary_.notes.push_back(place.ToString() + ": passed over the footer " +
                                   FirstLine(record));
        } else if (const absl::Status taken = TakeRow(parser, splitter.fields(), place);
                   !taken.ok()) {
          POTLUCK_RETURN_IF_ERROR(Reject(taken, place));
        } else if (splitter.fields().size() < layout.header.size()) {
          ++summary_.short_rows;
        }
      }
      place.line += extent.lines;
    }
  }

  absl::Status TakeRow(RowParser& parser, std::span<const std::string_view> fields,
                       const Place& place) {
    POTLUCK_RETURN_IF_ERROR(parser.Parse(fields, place));
    POTLUCK_RETURN_IF_ERROR(sink_(parser.row()));
    ++summary_.rows;
    return absl::OkStatus();
  }

  static absl::Status UnclosedQuote(std::string_view line) {
    return absl::InvalidArgumentError(
        absl::StrCat("a quote in ", FirstLine(line),
                     " is not closed within 1 MiB; close it, and double any quote inside a value"));
  }

  absl::Status Reject(const absl::Status& fault, const Place& place) {
    if (!options_.skip_bad_rows) {
      return absl::InvalidArgumentError(absl::StrCat(place.ToString(), ": ", fault.message(),
                                                     " (--skip-bad-rows leaves such rows out)"));
    }
    if (summary_.bad_rows++ == 0) {
      summary_.first_bad_row = absl::StrCat(place.ToString(), ": ", fault.message());
    }
    return absl::OkStatus();
  }

  const TableOptions& options_;
  ColumnChoices choices_;
  TimeColumn& times_;
  RowSink sink_;
  TableSummary summary_;
  std::optional<Layout> previous_;
};

}  // namespace

absl::StatusOr<TableSummary> ReadTable(Table table, std::span<const TableFile> parts,
                                       const TableOptions& options, TimeColumn& times,
                                       RowSink sink) {
  POTLUCK_ASSIGN_OR_RETURN(ColumnChoices choices, ChoicesFor(table, options.columns));
  TableReader reader(table, options, std::move(choices), times, sink);
  for (const TableFile& part : parts) POTLUCK_RETURN_IF_ERROR(reader.ReadPart(part, parts.size()));
  POTLUCK_RETURN_IF_ERROR(times.Finish());
  TableSummary& summary = reader.summary();
  if (summary.rows == 0 && summary.bad_rows > 0) {
    return absl::InvalidArgumentError("every row is bad; the first is " + summary.first_bad_row);
  }
  return std::move(summary);
}

}  // namespace potluck
