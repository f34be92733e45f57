// From a file's bytes to its text.

#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "storage/tables/byte_stream.h"

namespace potluck {

// Refuses compressed data that unpacks to far more than any real table does: to over 64 MiB plus
// 200 times its own size, or to over 64 GiB.
absl::Status CheckExpansion(std::uint64_t packed_bytes, std::uint64_t unpacked_bytes);

// Undoes gzip or Zstandard, whatever the file is called; truncation and damage are read errors.
// Refuses formats that are not text tables, and says how to convert them.
OpenedStream Unpacked(std::unique_ptr<ByteStream> bytes);

// Converts from the iconv `encoding` to UTF-8. A byte that is invalid in `encoding` becomes one
// that is invalid in UTF-8, for the reader to report with its line.
OpenedStream Converted(std::unique_ptr<ByteStream> bytes, const std::string& encoding);

}  // namespace potluck
