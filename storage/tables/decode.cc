#include "storage/tables/decode.h"

#include <iconv.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/data/status.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

using std::string_view_literals::operator""sv;

absl::Status CutShort() {
  return absl::DataLossError("the compressed data is cut short; copy or download it again");
}

// A stream that is computed from another, block by block.
class Filter : public ByteStream {
 public:
  explicit Filter(std::unique_ptr<ByteStream> source, ExpansionLimit limit = {})
      : source_(std::move(source)), limit_(limit) {}
  Filter(const Filter&) = delete;
  Filter& operator=(const Filter&) = delete;

  absl::StatusOr<std::size_t> Read(std::span<char> buffer) final {
    while (ready_.empty()) {
      if (!source_ended_ && waiting_.size() < kBlockBytes / 2) POTLUCK_RETURN_IF_ERROR(Refill());
      std::span<char> room = output_;
      const std::size_t offered = waiting_.size();
      POTLUCK_RETURN_IF_ERROR(Step(waiting_, room));
      ready_ = std::span(output_).first(output_.size() - room.size());
      bytes_in_ += offered - waiting_.size();
      bytes_out_ += ready_.size();
      POTLUCK_RETURN_IF_ERROR(limit_.Check(bytes_in_, bytes_out_));
      if (ready_.empty() && offered == waiting_.size()) {
        if (MayEndHere()) return 0;
        return CutShort();
      }
    }
    const std::size_t bytes = std::min(buffer.size(), ready_.size());
    std::ranges::copy(ready_.first(bytes), buffer.begin());
    ready_ = ready_.subspan(bytes);
    return bytes;
  }

 protected:
  // Converts some of `input` into `output`, and drops what it used from the front of both.
  virtual absl::Status Step(std::span<char>& input, std::span<char>& output) = 0;
  virtual bool MayEndHere() const = 0;

  static absl::Status Damaged(const char* cause) {
    return absl::DataLossError(
        absl::StrCat("the compressed data is damaged (", cause, "); copy or download it again"));
  }

 private:
  static constexpr std::size_t kBlockBytes = 128 << 10;

  absl::Status Refill() {
    const std::size_t kept = waiting_.size();
    std::ranges::copy(waiting_, input_.begin());
    POTLUCK_ASSIGN_OR_RETURN(const std::size_t added,
                             source_->Fill(std::span(input_).subspan(kept)));
    waiting_ = std::span(input_).first(kept + added);
    source_ended_ = waiting_.size() < input_.size();
    return absl::OkStatus();
  }

  std::unique_ptr<ByteStream> source_;
  ExpansionLimit limit_;
  std::array<char, kBlockBytes> input_, output_;
  std::span<char> waiting_, ready_;  // The unused parts of input_ and output_.
  bool source_ended_ = false;
  std::uint64_t bytes_in_ = 0, bytes_out_ = 0;
};

class Gunzip : public Filter {
 public:
  Gunzip(std::unique_ptr<ByteStream> source, ExpansionLimit limit)
      : Filter(std::move(source), limit) {
    constexpr int kGzipWrapper = 16;
    inflateInit2(&stream_, MAX_WBITS + kGzipWrapper);
  }
  ~Gunzip() override { inflateEnd(&stream_); }

 private:
  absl::Status Step(std::span<char>& input, std::span<char>& output) override {
    if (member_ended_ && input.empty()) return absl::OkStatus();
    if (member_ended_) inflateReset(&stream_);  // Concatenated files are one file.
    stream_.next_in = reinterpret_cast<Bytef*>(input.data());
    stream_.avail_in = input.size();
    stream_.next_out = reinterpret_cast<Bytef*>(output.data());
    stream_.avail_out = output.size();
    const int result = inflate(&stream_, Z_NO_FLUSH);
    input = input.last(stream_.avail_in);
    output = output.last(stream_.avail_out);
    member_ended_ = result == Z_STREAM_END;
    if (member_ended_ || result == Z_OK || result == Z_BUF_ERROR) return absl::OkStatus();
    return Damaged(stream_.msg != nullptr ? stream_.msg : zError(result));
  }
  bool MayEndHere() const override { return member_ended_; }

  z_stream stream_{};
  bool member_ended_ = false;
};

class Unzstd : public Filter {
 public:
  using Filter::Filter;
  ~Unzstd() override { ZSTD_freeDStream(stream_); }

 private:
  absl::Status Step(std::span<char>& input, std::span<char>& output) override {
    if (frame_ended_ && input.empty()) return absl::OkStatus();
    ZSTD_inBuffer from{.src = input.data(), .size = input.size()};
    ZSTD_outBuffer to{.dst = output.data(), .size = output.size()};
    const std::size_t result = ZSTD_decompressStream(stream_, &to, &from);
    if (ZSTD_isError(result) != 0) return Damaged(ZSTD_getErrorName(result));
    input = input.subspan(from.pos);
    output = output.subspan(to.pos);
    frame_ended_ = result == 0;
    return absl::OkStatus();
  }
  bool MayEndHere() const override { return frame_ended_; }

  ZSTD_DStream* stream_ = ZSTD_createDStream();
  bool frame_ended_ = false;
};

class Iconv : public Filter {
 public:
  Iconv(std::unique_ptr<ByteStream> source, iconv_t converter)
      : Filter(std::move(source)), converter_(converter) {}
  ~Iconv() override { iconv_close(converter_); }

 private:
  absl::Status Step(std::span<char>& input, std::span<char>& output) override {
    char* from = input.data();
    char* to = output.data();
    std::size_t unread = input.size();
    std::size_t room = output.size();
    // Without input, iconv gives up any letter that it held back for a following accent.
    iconv(converter_, input.empty() ? nullptr : &from, &unread, &to, &room);
    if (unread > 0 && unread == input.size() && room == output.size()) {
      *to = '\xff';
      --unread;
      --room;
    }
    input = input.last(unread);
    output = output.last(room);
    return absl::OkStatus();
  }
  bool MayEndHere() const override { return true; }

  iconv_t converter_;
};

struct ForeignFormat {
  std::string_view signature;
  const char* advice;
  std::size_t offset = 0;
};

constexpr const char* kJsonAdvice = "is JSON; convert it to CSV, for instance with jq's @csv";
constexpr const char* kMarkupAdvice = "is HTML or XML; download or export the table as CSV";

constexpr auto kForeignFormats = std::to_array<ForeignFormat>({
    {"PAR1\x15",
     "is a Parquet file; convert it to CSV with: duckdb -c \"COPY (FROM 'in.parquet') TO "
     "'out.csv'\""},
    {"\xd0\xcf\x11\xe0", "is an Excel workbook; convert it with File > Save As > CSV UTF-8"},
    {"SQLite format 3\0"sv,
     "is a SQLite database; convert a table with: sqlite3 -header -csv FILE 'SELECT * FROM t'"},
    {"PK\3\4", "is a zip or a workbook inside a pipe or an archive; pass it as a file of its own"},
    {"ustar\0"sv, "is a tar archive; unpack it and pass the folder", 257},
    {"ustar  \0"sv, "is a tar archive; unpack it and pass the folder", 257},
    {"1AY&SY", "is compressed with bzip2; unpack it, or use gzip, zstd or zip", 4},
    {"\xfd\x37zXZ", "is compressed with xz; unpack it, or use gzip, zstd or zip"},
    {"7z\xbc\xaf", "is a 7-Zip archive; unpack it and pass the folder"},
    {"ARROW1", "is an Arrow or Feather file; convert it to CSV, for instance with pandas"},
    {"{\"", kJsonAdvice},
    {"{\n", kJsonAdvice},
    {"[{", kJsonAdvice},
    {"[\n", kJsonAdvice},
    {"<!DOCTYPE", kMarkupAdvice},
    {"<!doctype", kMarkupAdvice},
    {"<html", kMarkupAdvice},
    {"<?xml", kMarkupAdvice},
});

// Returns the first bytes of `stream`, and leaves them to be read again.
absl::StatusOr<std::string> Peek(std::unique_ptr<ByteStream>& stream) {
  std::string head(512, '\0');
  POTLUCK_ASSIGN_OR_RETURN(const std::size_t bytes, stream->Fill(head));
  head.resize(bytes);
  stream = StreamOf(head, std::move(stream));
  return head;
}

}  // namespace

absl::Status ExpansionLimit::Check(std::uint64_t packed_bytes, std::uint64_t unpacked_bytes) const {
  constexpr std::uint64_t kMostBytes = std::uint64_t{64} << 30;
  const auto earned_bytes = static_cast<std::uint64_t>(ratio * static_cast<double>(packed_bytes));
  if (unpacked_bytes <= std::min(free_bytes + earned_bytes, kMostBytes)) {
    return absl::OkStatus();
  }
  return absl::ResourceExhaustedError(
      "unpacks to more than the limit (16 MiB plus 200 times its size, 64 GiB at most); if it is "
      "a real table, unpack it first");
}

OpenedStream OpenUnpacked(const TableFile& file, std::size_t parts) {
  POTLUCK_ASSIGN_OR_RETURN(std::unique_ptr<ByteStream> bytes, file.open());
  POTLUCK_ASSIGN_OR_RETURN(std::string head, Peek(bytes));
  // An archive that ends inside its signature must not pass for an empty table.
  const std::string extension = std::filesystem::path(file.name).extension();
  if (head.size() < 4 && IsOneOf(extension, ".gz .zst .zip")) return CutShort();
  ExpansionLimit limit;
  limit.free_bytes /= parts;
  limit.ratio /= file.zip_ratio;
  if (head.starts_with("\x1f\x8b")) {
    bytes = std::make_unique<Gunzip>(std::move(bytes), limit);
  } else if (head.starts_with("\x28\xb5\x2f\xfd") || head.starts_with("\x50\x2a\x4d\x18")) {
    bytes = std::make_unique<Unzstd>(std::move(bytes), limit);
  }
  POTLUCK_ASSIGN_OR_RETURN(head, Peek(bytes));
  for (const ForeignFormat& format : kForeignFormats) {
    if (head.find(format.signature, format.offset) == format.offset) {
      return absl::InvalidArgumentError(format.advice);
    }
  }
  return bytes;
}

OpenedStream Converted(std::unique_ptr<ByteStream> bytes, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    return absl::InvalidArgumentError(
        absl::StrCat("--encoding ", Quoted(encoding), " is unknown; `iconv -l` lists the names"));
  }
  return std::make_unique<Iconv>(std::move(bytes), converter);
}

}  // namespace potluck
