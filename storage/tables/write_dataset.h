// Writes a data set as the five tables.

#pragma once

#include <filesystem>
#include <iosfwd>

#include "absl/status/status.h"
#include "core/data/dataset.h"

namespace potluck {

// Fails unless `folder` is missing or empty, so that nobody's tables are overwritten or mixed in.
absl::Status CheckFreeForTables(const std::filesystem::path& folder);

// Creates a free `folder` and writes CSV files that ReadDataset reads back as `data`, as long as no
// tag holds a `|`. A failure leaves no tables behind.
absl::Status WriteDataset(const Dataset& data, const std::filesystem::path& folder);

// Writes the groups table alone.
void WriteGroups(const Dataset& data, std::ostream& file);

}  // namespace potluck
