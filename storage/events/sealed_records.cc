#include "storage/events/sealed_records.h"

#include <xxhash.h>

#include <algorithm>
#include <cstddef>
#include <istream>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"

namespace potluck {
namespace {

constexpr int kSizeDigits = 10;

std::string SealOf(const std::string& bytes) {
  return absl::StrFormat("%0*d %016x\n", kSizeDigits, bytes.size(),
                         XXH3_64bits(bytes.data(), bytes.size()));
}

// In pieces, so that a damaged size claims no more memory than the file has bytes.
bool ReadExactly(std::istream& file, std::size_t size, std::string& bytes) {
  constexpr std::size_t kPiece = 1 << 20;
  while (file && bytes.size() < size) {
    const std::size_t start = bytes.size();
    bytes.resize(std::min(size, start + kPiece));
    file.read(&bytes[start], static_cast<std::streamsize>(bytes.size() - start));
  }
  return !file.fail();
}

}  // namespace

std::string Sealed(const google::protobuf::MessageLite& record) {
  const std::string bytes = record.SerializeAsString();
  return SealOf(bytes) + bytes;
}

bool ReadSealed(std::istream& file, google::protobuf::MessageLite& record) {
  std::string seal;
  std::string bytes;
  std::size_t size = 0;
  return ReadExactly(file, SealOf("").size(), seal) &&
         absl::SimpleAtoi(seal.substr(0, kSizeDigits), &size) && ReadExactly(file, size, bytes) &&
         seal == SealOf(bytes) && record.ParseFromString(bytes);
}

}  // namespace potluck
