#include "storage/tables/text_window.h"

#include <algorithm>
#include <utility>

#include "core/data/status.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

constexpr std::size_t kBufferBytes = 8 * kMaxRecordBytes;

}  // namespace

TextWindow::TextWindow(std::unique_ptr<ByteStream> stream)
    : stream_(std::move(stream)), buffer_(std::make_unique_for_overwrite<char[]>(kBufferBytes)) {}

absl::Status TextWindow::Refill() {
  const std::size_t kept = text_.size();
  std::ranges::copy(text_, buffer_.get());
  POTLUCK_ASSIGN_OR_RETURN(const std::size_t added,
                           stream_->Fill({buffer_.get() + kept, kBufferBytes - kept}));
  text_ = {buffer_.get(), kept + added};
  ended_ = text_.size() < kBufferBytes;
  Validate();
  return absl::OkStatus();
}

void TextWindow::Validate() { valid_bytes_ = ValidTextLength(text_); }

}  // namespace potluck
