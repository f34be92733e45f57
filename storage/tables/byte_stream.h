// Bytes that are read once, from start to end.

#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "absl/status/statusor.h"

namespace potluck {

// Errors do not name the file; callers do.
class ByteStream {
 public:
  virtual ~ByteStream() = default;

  // Writes to the start of a non-empty `buffer`, and returns how many bytes: 0 only at the end.
  virtual absl::StatusOr<std::size_t> Read(std::span<char> buffer) = 0;

  // Like Read, but leaves part of `buffer` unused only at the end.
  absl::StatusOr<std::size_t> Fill(std::span<char> buffer);
};

using OpenedStream = absl::StatusOr<std::unique_ptr<ByteStream>>;

// A file on disk or in a zip, not yet opened.
struct TableFile {
  std::string name;  // Its path, printable.
  std::function<OpenedStream()> open;
  double zip_ratio = 1;  // Its bytes for each byte that it takes in a zip.
};

// The file at `path`, or standard input for "-".
TableFile DiskFile(const std::string& path);

// The bytes of `head`, then those of `rest` if there is one.
std::unique_ptr<ByteStream> StreamOf(std::string head, std::unique_ptr<ByteStream> rest = nullptr);

}  // namespace potluck
