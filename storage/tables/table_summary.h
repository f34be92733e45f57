// What was understood of one table.

#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "storage/tables/schema.h"

namespace potluck {

// The layout is that of the table's first file. All text is printable.
struct TableSummary {
  Table table{};
  std::vector<std::string> files;
  std::string separator;
  bool has_header = false;
  std::vector<std::pair<Role, std::string>> columns;  // Each role's name, or "column 3".
  std::vector<std::string> ignored_columns;
  std::size_t rows = 0;  // Without the bad ones.
  std::size_t bad_rows = 0;
  std::string first_bad_row;       // The error that it would have been.
  std::size_t short_rows = 0;      // Good rows with fewer fields than the header.
  std::vector<std::string> notes;  // On columns and lines that were passed over.
};

// What a user should be told of it, in sentences.
std::vector<std::string> NotesOn(const TableSummary& summary);

}  // namespace potluck
