#include "storage/tables/table_summary.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "storage/tables/text.h"

namespace potluck {

std::vector<std::string> NotesOn(const TableSummary& summary) {
  const std::string& file = summary.files.front();
  std::vector<std::string> notes = summary.notes;
  if (summary.bad_rows > 0) {
    notes.push_back(absl::StrCat("skipped ", Counted(summary.bad_rows, "bad row"),
                                 "; the first is ", summary.first_bad_row));
  }
  if (summary.short_rows > 0) {
    notes.push_back(absl::StrCat(file, ": read ", Counted(summary.short_rows, "row"),
                                 " with fewer fields than the header as ending in empty ones"));
  }
  if (summary.rows == 0) {
    notes.push_back(absl::StrCat("the ", NameOf(summary.table), " table is empty"));
  } else if (!summary.has_header) {
    const auto describe = [](std::string* text, const auto& column) {
      absl::StrAppend(text, column.second, " as ", NameOf(column.first));
    };
    notes.push_back(absl::StrCat(file, ": has no header; read ",
                                 absl::StrJoin(summary.columns, ", ", describe)));
  }
  return notes;
}

}  // namespace potluck
