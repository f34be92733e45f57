// Reads one table row by row. Every table of every command passes through here.

#pragma once

#include <span>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "storage/tables/byte_stream.h"
#include "storage/tables/row_parser.h"
#include "storage/tables/table_options.h"
#include "storage/tables/table_summary.h"
#include "storage/tables/time_column.h"

namespace potluck {

// Takes a row, or returns why it is bad.
using RowSink = absl::FunctionRef<absl::Status(const Row&)>;

// Gives `sink` every good row of `parts`, in order. On success `times` can settle the rows' times.
absl::StatusOr<TableSummary> ReadTable(Table table, std::span<const TableFile> parts,
                                       const TableOptions& options, TimeColumn& times,
                                       RowSink sink);

}  // namespace potluck
