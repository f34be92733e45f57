// The files inside a zip.

#pragma once

#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "storage/tables/byte_stream.h"

namespace potluck {

// Files by their path inside a folder or a zip.
using Listing = std::map<std::string, TableFile>;

// Whether `path` is a regular file that starts as a zip does.
bool IsZip(const std::string& path);

// Lists the zip at `path`. Refuses a workbook, which is a zip too, and one that unpacks beyond the
// limit. Each file's checksum is verified as it is read.
absl::StatusOr<Listing> ListZip(const std::string& path);

}  // namespace potluck
