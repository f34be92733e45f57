#include "storage/tables/time_column.h"

#include <cmath>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "core/data/ids.h"
#include "storage/tables/text.h"
#include "storage/tables/values.h"

namespace potluck {
namespace {

// Placeholders count up from here, far below any real time.
constexpr Time kFirstPlaceholder = kNoTime + 1;

// The years 1900 to 9999.
constexpr Time kEarliest = -2'208'988'800;
constexpr Time kLatest = 253'402'300'799;

std::string DayAndMonth(Time time) {
  const absl::Time moment = absl::FromUnixSeconds(time);
  return absl::StrCat(absl::ToCivilDay(moment, absl::UTCTimeZone()).day(),
                      absl::FormatTime(" %B", moment, absl::UTCTimeZone()));
}

std::string DoubtAbout(std::string_view cell, const TimeReadings& readings) {
  const std::size_t found = cell.find_first_of("/.-");
  const std::string mark(1, found == std::string_view::npos ? ' ' : cell[found]);
  return absl::StrCat(Quoted(cell), " could be ", DayAndMonth(readings.day_first), " or ",
                      DayAndMonth(readings.month_first), "; pass --time-format '%d", mark, "%m",
                      mark, "%Y' or '%m", mark, "%d", mark, "%Y'");
}

absl::Status NotATime(std::string_view cell, const std::string& format) {
  if (!format.empty()) {
    return absl::InvalidArgumentError(absl::StrCat("the time ", Quoted(cell),
                                                   " does not fit --time-format ", Quoted(format),
                                                   "; correct one"));
  }
  return absl::InvalidArgumentError(absl::StrCat(
      Quoted(cell),
      ParseNumber(cell)
          ? " is no plausible time; correct it, or pass --time-format excel for a spreadsheet's "
            "day numbers, --time-format %s for seconds, or --columns timestamp= to ignore times"
          : " is not a time; correct it, or describe it with --time-format, as in '%d/%m/%Y "
            "%H:%M'"));
}

}  // namespace

std::string Place::ToString() const { return absl::StrCat(AbslView(file), ":", line); }

std::optional<Time> TimeColumn::ParseByFormat(std::string_view cell) const {
  if (format_ == "excel") {
    constexpr double kDayOf1970 = 25'569;
    const std::optional<double> days = ParseNumber(cell);
    if (!days || *days < kDayOf1970 || *days > 4 * kDayOf1970) return std::nullopt;
    return std::llround((*days - kDayOf1970) * kSecondsPerDay);
  }
  absl::Time moment;
  if (!absl::ParseTime(format_, AbslView(cell), &moment, nullptr)) return std::nullopt;
  const Time time = absl::ToUnixSeconds(moment);
  return time >= kEarliest && time <= kLatest ? std::optional(time) : std::nullopt;
}

absl::StatusOr<Time> TimeColumn::Parse(std::string_view cell, const Place& place) {
  if (!format_.empty()) {
    if (const std::optional<Time> time = ParseByFormat(cell)) return *time;
  }
  const TimeReadings readings = ReadTime(cell);
  if (!readings.any()) {
    if (IsMissing(cell) || cell.starts_with("0000-00-00")) return kNoTime;  // MySQL's empty date.
    return NotATime(cell, format_);
  }
  if (readings.day_first == readings.month_first) return readings.day_first;
  if (format_.empty()) return ParseByOrder(readings, cell, place);

  // A format that starts with the day or the month gives the order, even if its clock differs.
  const Time time = format_.starts_with("%d")   ? readings.day_first
                    : format_.starts_with("%m") ? readings.month_first
                                                : kNoTime;
  if (time == kNoTime) return NotATime(cell, format_);
  return time;
}

absl::StatusOr<Time> TimeColumn::ParseByOrder(const TimeReadings& readings, std::string_view cell,
                                              const Place& place) {
  if (order_ == nullptr && readings.day_first != kNoTime && readings.month_first != kNoTime) {
    if (undecided_.empty()) doubt_ = place.ToString() + ": " + DoubtAbout(cell, readings);
    undecided_.push_back(readings);
    return kFirstPlaceholder + std::ssize(undecided_) - 1;
  }
  if (order_ == nullptr) {
    order_ = readings.day_first != kNoTime ? &TimeReadings::day_first : &TimeReadings::month_first;
    evidence_ = absl::StrCat(Quoted(cell), " at ", place.ToString());
  }
  if (readings.*order_ != kNoTime) return readings.*order_;
  return absl::InvalidArgumentError(
      absl::StrCat(Quoted(cell), " has day and month the other way round from ", evidence_,
                   "; write all dates one way, and state it with --time-format"));
}

absl::Status TimeColumn::Finish() const {
  if (order_ != nullptr || undecided_.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(doubt_);
}

Time TimeColumn::Settled(Time parsed) const {
  if (parsed == kNoTime || parsed >= kFirstPlaceholder + std::ssize(undecided_)) return parsed;
  return undecided_[parsed - kFirstPlaceholder].*order_;
}

}  // namespace potluck
