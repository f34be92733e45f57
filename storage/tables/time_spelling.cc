#include "storage/tables/time_spelling.h"

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>

#include "absl/strings/ascii.h"
#include "storage/tables/text.h"
#include "storage/tables/values.h"

namespace potluck {
namespace {

constexpr int kHour = 3600;

constexpr auto kMonths = std::to_array<std::string_view>(
    {"jan january", "feb february", "mar march", "apr april", "may", "jun june", "jul july",
     "aug august", "sep sept september", "oct october", "nov november", "dec december"});

constexpr std::string_view kFillers =
    "st nd rd th of at mon tue tues wed thu thur thurs fri sat sun monday tuesday wednesday "
    "thursday friday saturday sunday";

struct Zone {
  std::string_view names;
  int hours;
};

// Abbreviations with several meanings, such as CST, IST and BST, are left out.
constexpr auto kZones = std::to_array<Zone>({{"utc gmt ut", 0},
                                             {"cet", 1},
                                             {"cest eet", 2},
                                             {"eest", 3},
                                             {"jst", 9},
                                             {"edt", -4},
                                             {"est", -5},
                                             {"mdt", -6},
                                             {"pdt", -7},
                                             {"pst", -8}});

struct Number {
  int value = 0;
  int digits = 0;
};

// Collects the parts of a date and time, in whatever order they come.
class DateScanner {
 public:
  explicit DateScanner(std::string_view text) : rest_(text) {}

  TimeReadings Read() {
    // JavaScript and Java end with the zone's name in brackets, after its offset.
    while (!rest_.empty() && (!has_zone_ || (rest_.front() != '(' && rest_.front() != '['))) {
      if (!ScanPart()) return {};
    }
    const auto [first, second, third] = date_;
    if (month_ != 0 && date_parts_ == 2) {
      return Both(first.digits == 4 ? At(first, month_, second.value)
                                    : At(second, month_, first.value));
    }
    if (month_ != 0 || date_parts_ != 3) return {};
    if (first.digits == 4) return Both(At(first, second.value, third.value));
    if (third.digits == 2 && dashed_) return {};  // 24-03-01 may just as well start with the year.
    return {.day_first = At(third, second.value, first.value),
            .month_first = At(third, first.value, second.value)};
  }

 private:
  static TimeReadings Both(Time time) { return {.day_first = time, .month_first = time}; }

  bool Take(char byte) {
    if (!rest_.starts_with(byte)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  // At most eight digits, so that 20240301120000 is a date and then a time.
  Number TakeNumber() {
    Number number;
    for (; !rest_.empty() && IsDigit(rest_.front()) && number.digits < 8; ++number.digits) {
      number.value = number.value * 10 + (rest_.front() - '0');
      rest_.remove_prefix(1);
    }
    return number;
  }

  bool ScanPart() {
    if (IsDigit(rest_.front())) return ScanDigits();
    if (absl::ascii_isalpha(rest_.front())) return ScanWord();
    if (has_clock_ && Take('+')) return ScanOffset(1);
    if (has_clock_ && Take('-')) return ScanOffset(-1);
    if (Take('-')) return dashed_ = true;
    for (const std::string_view gap : {" ", "/", ".", ",", "\u00a0", "\u202f", "年", "月", "日"}) {
      if (!rest_.starts_with(gap)) continue;
      rest_.remove_prefix(gap.size());
      return true;
    }
    return false;
  }

  bool ScanDigits() {
    const Number number = TakeNumber();
    const int value = number.value;
    if (Take(':')) return ScanClock(value);
    if (number.digits == 8 && date_parts_ == 0) {
      date_ = {{{value / 10'000, 4}, {value / 100 % 100, 2}, {value % 100, 2}}};
      date_parts_ = 3;
      return true;
    }
    if (date_parts_ < 3) {
      date_[date_parts_++] = number;
      return number.digits <= 4;
    }
    if (number.digits == 4) return SetClock(value / 100, value % 100, 0);
    return number.digits == 6 && SetClock(value / 10'000, value / 100 % 100, value % 100);
  }

  bool ScanClock(int hour) {
    const Number minute = TakeNumber();
    const Number second = Take(':') ? TakeNumber() : Number{.digits = 2};
    return minute.digits == 2 && second.digits == 2 && SetClock(hour, minute.value, second.value);
  }

  bool SetClock(int hour, int minute, int second) {
    if (has_clock_ || hour > 24 || minute > 59 || second > 60) return false;
    if (rest_.size() > 1 && IsDigit(rest_[1]) && (Take('.') || Take(','))) {
      while (TakeNumber().digits > 0) continue;  // Fractions of a second are dropped.
    }
    clock_ = hour * kHour + minute * 60 + second;
    has_clock_ = true;
    return clock_ <= kSecondsPerDay;
  }

  bool ScanOffset(int sign) {
    const Number number = TakeNumber();
    int hours = number.value;
    int minutes = Take(':') ? TakeNumber().value : 0;
    if (number.digits == 4) {
      hours = number.value / 100;
      minutes = number.value % 100;
    }
    if (number.digits == 0 || hours > 14 || minutes > 59 || offset_ != 0) return false;
    offset_ = sign * (hours * kHour + minutes * 60);
    return has_zone_ = true;
  }

  bool ScanWord() {
    std::size_t letters = 0;
    while (letters < rest_.size() && absl::ascii_isalpha(rest_[letters])) ++letters;
    const std::string_view word = rest_.substr(0, letters);
    rest_.remove_prefix(letters);
    if (word == "T" || word == "t") return true;
    if (word == "Z" || word == "z") return has_zone_ = true;
    if (IsOneOf(word, "am pm")) {
      if (!has_clock_ || clock_ >= 13 * kHour) return false;
      clock_ = clock_ % (12 * kHour) + (IsOneOf(word, "pm") ? 12 * kHour : 0);
      return true;
    }
    for (int month = 1; month <= std::ssize(kMonths) && month_ == 0; ++month) {
      if (!IsOneOf(word, kMonths[month - 1])) continue;
      month_ = month;
      return true;
    }
    for (const Zone& zone : kZones) {
      if (!IsOneOf(word, zone.names)) continue;
      if (!has_zone_) offset_ = zone.hours * kHour;
      return has_zone_ = true;
    }
    return IsOneOf(word, kFillers);
  }

  Time At(Number year, int month, int day) const {
    // POSIX's rule for two digits: 69 to 99 are in the twentieth century.
    if (year.digits == 2) year.value += year.value < 69 ? 2000 : 1900;
    if (year.value < 1900 || month > 12 || day > 31) return kNoTime;
    const std::chrono::year_month_day date = std::chrono::year(year.value) / month / day;
    if (!date.ok()) return kNoTime;
    const Time days = std::chrono::sys_days(date).time_since_epoch().count();
    return days * kSecondsPerDay + clock_ - offset_;
  }

  std::string_view rest_;
  std::array<Number, 3> date_;
  int date_parts_ = 0;
  int month_ = 0;  // From 1, if it was written as a word.
  int clock_ = 0;
  int offset_ = 0;
  bool has_clock_ = false;
  bool has_zone_ = false;
  bool dashed_ = false;
};

// The ranges of the four units do not overlap, so each number has at most one meaning.
Time FromEpoch(double number) {
  constexpr double kYear1980 = 315'532'800;
  constexpr double kYear2286 = 1e10;
  for (const double per_second : {1e0, 1e3, 1e6, 1e9}) {
    if (number >= kYear1980 * per_second && number < kYear2286 * per_second) {
      return static_cast<Time>(number / per_second);
    }
  }
  return kNoTime;
}

}  // namespace

TimeReadings ReadTime(std::string_view cell) {
  const bool starts_as_iso_date = cell.size() > 4 && cell[4] == '-';
  if (const std::optional<double> number = starts_as_iso_date ? std::nullopt : ParseNumber(cell)) {
    const Time time = FromEpoch(*number);
    if (time != kNoTime) return {.day_first = time, .month_first = time};
    // Any other number is a time only as 20240301, perhaps followed by a clock.
    if (!cell.starts_with("19") && !cell.starts_with("20")) return {};
  }
  return DateScanner(cell).Read();
}

}  // namespace potluck
