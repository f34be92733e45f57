// The times of one table. Whether days or months come first is settled by the column as a whole.

#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/data/time.h"
#include "storage/tables/time_spelling.h"

namespace potluck {

// A line of a file.
struct Place {
  std::string_view file;
  std::size_t line = 0;

  // "ratings.csv:1041".
  std::string ToString() const;
};

class TimeColumn {
 public:
  // `format` is a strptime pattern, "excel" for spreadsheets' day numbers, or empty. Times that
  // have one meaning are read whatever it is, since it may be meant for another table.
  explicit TimeColumn(std::string format) : format_(std::move(format)) {}

  // The time in `cell`, or kNoTime if it is empty. A date that could be read both ways may yield
  // a placeholder, so every result must later pass through Settled.
  absl::StatusOr<Time> Parse(std::string_view cell, const Place& place);

  // Fails if the whole column left the order of day and month open.
  absl::Status Finish() const;

  // Requires that Finish succeeded.
  Time Settled(Time parsed) const;

 private:
  std::optional<Time> ParseByFormat(std::string_view cell) const;
  absl::StatusOr<Time> ParseByOrder(const TimeReadings& readings, std::string_view cell,
                                    const Place& place);

  std::string format_;
  Time TimeReadings::* order_ = nullptr;  // The reading that holds, once a date has shown it.
  std::string evidence_;                  // That date and its place.
  std::vector<TimeReadings> undecided_;   // What the placeholders stand for.
  std::string doubt_;                     // The error if nothing decides them.
};

}  // namespace potluck
