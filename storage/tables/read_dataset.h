// Reads users' tables. docs/tables.md lists the forms that they may take.

#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/data/dataset.h"
#include "core/data/test_event.h"
#include "storage/tables/table_options.h"
#include "storage/tables/table_summary.h"

namespace potluck {

struct Tables {
  Dataset data;                    // Not yet Canonical; has at least one interaction or outing.
  std::vector<std::string> notes;  // What was left out or looks wrong, each safe to print.
  std::vector<TableSummary> summaries;  // One for each table that was read.
};

// Reads every table that `options` names. An error gives the file, line, value and remedy.
absl::StatusOr<Tables> ReadDataset(const TableOptions& options);

// Reads the held-out interactions and group interactions in `test_dir`, with their optional
// `negatives` column. Groups come from its own groups table, or else from that of `training`,
// which also says how the files are written.
absl::StatusOr<TestSet> ReadTestSet(const TableOptions& training,
                                    const std::filesystem::path& test_dir);

}  // namespace potluck
