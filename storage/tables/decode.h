// From a file's bytes to its text.

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "storage/tables/byte_stream.h"

namespace potluck {

// How far compressed data may unpack: much further than any real table does.
struct ExpansionLimit {
  std::uint64_t free_bytes = 16 << 20;
  double ratio = 200;

  // Refuses more than `free_bytes` plus `ratio` times the packed size, and more than 64 GiB.
  absl::Status Check(std::uint64_t packed_bytes, std::uint64_t unpacked_bytes) const;
};

// Undoes gzip or Zstandard, whatever the file is called; truncation and damage are read errors.
// Refuses formats that are not text tables, and says how to convert them. The file is one of
// `parts` that share the limit on expansion.
OpenedStream OpenUnpacked(const TableFile& file, std::size_t parts);

// Converts from the iconv `encoding` to UTF-8. A byte that is invalid in `encoding` becomes one
// that is invalid in UTF-8, for the reader to report with its line.
OpenedStream Converted(std::unique_ptr<ByteStream> bytes, const std::string& encoding);

}  // namespace potluck
