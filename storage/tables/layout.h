// How one file is laid out, as worked out from its first rows.

#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "storage/tables/columns.h"

namespace potluck {

// Public data sets whose files are not plain tables.
enum class Quirk {
  kNone,
  kNetflixRatings,  // A line "17:" gives the film of the rows below it.
  kNetflixTitles,   // Titles hold commas, without quotes.
  kGenreFlags,      // MovieLens 100K has a 0 or 1 for each genre.
};

struct Layout {
  char separator = ',';
  Cells header;                // Empty if there is none.
  std::size_t data_start = 0;  // The bytes of the header and of what stands above it.
  std::size_t first_line = 1;  // The number of the line that starts there.
  std::size_t width = 0;       // Columns; 0 if the file has no header and no rows.
  Columns columns;
  Quirk quirk = Quirk::kNone;
  std::vector<std::string> notes;  // On what is passed over.
};

// `text` is the start of the file called `name`. A file without a header takes after `previous`,
// the layout of the part before it, if there was one. Errors name the file and line.
absl::StatusOr<Layout> DetectLayout(std::string_view text, std::string_view name, Table table,
                                    const ColumnChoices& choices, const Layout* previous);

// The id in a line such as "17:" of the Netflix Prize, or nothing.
std::optional<std::string_view> NetflixFilmOf(std::span<const std::string_view> fields);

}  // namespace potluck
