#include "storage/tables/byte_stream.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "core/data/status.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

class DescriptorStream : public ByteStream {
 public:
  explicit DescriptorStream(int descriptor) : descriptor_(descriptor) {}
  DescriptorStream(const DescriptorStream&) = delete;
  DescriptorStream& operator=(const DescriptorStream&) = delete;
  ~DescriptorStream() override { close(descriptor_); }

  absl::StatusOr<std::size_t> Read(std::span<char> buffer) override {
    const ssize_t bytes = TEMP_FAILURE_RETRY(read(descriptor_, buffer.data(), buffer.size()));
    if (bytes < 0) return absl::ErrnoToStatus(errno, "cannot be read");
    return bytes;
  }

 private:
  int descriptor_;
};

class PrefixedStream : public ByteStream {
 public:
  PrefixedStream(std::string head, std::unique_ptr<ByteStream> rest)
      : head_(std::move(head)), rest_(std::move(rest)) {}

  absl::StatusOr<std::size_t> Read(std::span<char> buffer) override {
    if (position_ == head_.size() && rest_) return rest_->Read(buffer);
    const std::size_t bytes = head_.copy(buffer.data(), buffer.size(), position_);
    position_ += bytes;
    return bytes;
  }

 private:
  std::string head_;
  std::size_t position_ = 0;
  std::unique_ptr<ByteStream> rest_;
};

}  // namespace

absl::StatusOr<std::size_t> ByteStream::Fill(std::span<char> buffer) {
  std::size_t filled = 0;
  while (filled < buffer.size()) {
    POTLUCK_ASSIGN_OR_RETURN(const std::size_t bytes, Read(buffer.subspan(filled)));
    if (bytes == 0) break;
    filled += bytes;
  }
  return filled;
}

TableFile DiskFile(const std::string& path) {
  return {.name = path == "-" ? "standard input" : Printable(path),
          .open = [path]() -> OpenedStream {
            const int descriptor =
                path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
            if (descriptor < 0) return absl::ErrnoToStatus(errno, "cannot be opened");
            return std::make_unique<DescriptorStream>(descriptor);
          }};
}

std::unique_ptr<ByteStream> StreamOf(std::string head, std::unique_ptr<ByteStream> rest) {
  return std::make_unique<PrefixedStream>(std::move(head), std::move(rest));
}

}  // namespace potluck
