// From the fields of a record to their meaning.

#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "core/data/dataset.h"
#include "storage/tables/layout.h"
#include "storage/tables/time_column.h"

namespace potluck {

// A row of any table. What the table lacks is empty or has its default.
struct Row {
  std::vector<std::string_view> users;  // Several if the row lists a party.
  std::string_view group;
  std::string_view item;
  std::vector<std::string_view> friends;
  float rating = kNoRating;
  Time time = kNoTime;      // Not yet settled; see TimeColumn.
  std::uint32_t count = 1;  // May be 0.
  std::string_view outing;
  std::string_view event_id;
  std::vector<std::string_view> negatives;
  std::string_view title;
  std::vector<std::string_view> tags;
  bool available = true;
};

class RowParser {
 public:
  // Both arguments must outlive the parser.
  RowParser(const Layout& layout, TimeColumn& times);

  // Whether the record holds no data: a repeat of the header, or a line that names a film.
  bool TakeHeading(std::span<const std::string_view> fields);

  // Fills row(). An error gives the value and the remedy, but not the place.
  absl::Status Parse(std::span<const std::string_view> fields, const Place& place);

  // Valid until the next Parse, while the fields are.
  const Row& row() const { return row_; }

 private:
  absl::Status ParseCell(Role role, std::string_view cell, const Place& place);
  absl::Status ParseIds(Role role, std::string_view cell, std::string_view marks,
                        std::vector<std::string_view>& ids) const;
  absl::Status ParseTime(std::string_view cell, const Place& place);
  absl::Status CheckId(Role role, std::string_view id) const;
  absl::Status CheckWidth() const;
  void ApplyQuirk();
  std::string_view CellAt(std::size_t column) const;

  const Layout& layout_;
  TimeColumn& times_;
  std::vector<std::pair<Role, std::size_t>> columns_;
  bool lists_friends_ = false;
  std::span<const std::string_view> fields_;
  std::string film_;    // The current one of a Netflix file.
  std::string joined_;  // A value that is spread over several fields.
  Row row_;
};

}  // namespace potluck
