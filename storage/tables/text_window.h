// A sliding view of a stream, so that a file of any size is read in constant memory.

#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "absl/status/status.h"
#include "storage/tables/byte_stream.h"
#include "storage/tables/record_splitter.h"

namespace potluck {

class TextWindow {
 public:
  explicit TextWindow(std::unique_ptr<ByteStream> stream);

  // Whether text() might end inside a record that is within the limit.
  bool needs_refill() const { return !ended_ && text_.size() <= kMaxRecordBytes; }
  absl::Status Refill();

  // What has been read and not consumed.
  std::string_view text() const { return text_; }

  // Drops the first `bytes` of text(), and returns whether they were valid UTF-8 without NULs.
  bool Consume(std::size_t bytes) {
    text_.remove_prefix(bytes);
    if (bytes > valid_bytes_) {
      Validate();
      return false;
    }
    valid_bytes_ -= bytes;
    return true;
  }

 private:
  void Validate();

  std::unique_ptr<ByteStream> stream_;
  std::unique_ptr<char[]> buffer_;
  std::string_view text_;
  std::size_t valid_bytes_ = 0;  // At the start of text_.
  bool ended_ = false;
};

}  // namespace potluck
