// Writes a data set as the five tables.

#pragma once

#include <filesystem>
#include <initializer_list>
#include <iosfwd>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "core/data/dataset.h"

namespace potluck {

// Fails unless `folder` is missing or empty, so that nobody's tables are overwritten or mixed in.
absl::Status CheckFreeForTables(const std::filesystem::path& folder);

// Creates a free `folder` and writes CSV files that ReadDataset reads back as `data`, as long as no
// tag holds a `|`. A failure leaves no tables behind.
absl::Status WriteDataset(const Dataset& data, const std::filesystem::path& folder);

// One line of CSV, quoted where it has to be.
void WriteRow(std::ostream& file, std::initializer_list<absl::AlphaNum> cells);

// Such as "2024-03-01T19:30:00Z"; empty for kNoTime.
std::string TimeCell(Time time);

// Writes the groups table alone.
void WriteGroups(const Dataset& data, std::ostream& file);

}  // namespace potluck
