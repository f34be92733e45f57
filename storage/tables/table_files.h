// Which files hold which table.

#pragma once

#include <array>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "storage/tables/byte_stream.h"
#include "storage/tables/schema.h"
#include "storage/tables/table_options.h"

namespace potluck {

struct TableFiles {
  // A table's parts in the order of their names; none if the table is absent.
  std::vector<TableFile>& operator[](Table table) { return parts[Ordinal(table)]; }
  const std::vector<TableFile>& operator[](Table table) const { return parts[Ordinal(table)]; }

  std::array<std::vector<TableFile>, kTables.size()> parts;
  std::vector<std::string> unused;  // Files beside them that look like tables; printable.
};

// Finds the tables by their names. Two files that could be the same table are an error.
absl::StatusOr<TableFiles> FindTableFiles(const TableOptions& options);

}  // namespace potluck
