#include "storage/tables/zip_archive.h"

#include <zip.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <limits>
#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "storage/tables/decode.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

using Archive = std::shared_ptr<zip_t>;

std::string Damage(const char* cause) {
  return absl::StrCat("the zip is damaged or cut short (", cause, "); copy or download it again");
}

class MemberStream : public ByteStream {
 public:
  MemberStream(Archive archive, zip_file_t* file, std::uint64_t size)
      : archive_(std::move(archive)), file_(file, &zip_fclose), unread_(size) {}

  absl::StatusOr<std::size_t> Read(std::span<char> buffer) override {
    const zip_int64_t bytes = zip_fread(file_.get(), buffer.data(), buffer.size());
    if (bytes < 0) return absl::DataLossError(Damage(zip_file_strerror(file_.get())));
    // The limit on expansion was checked against the stated size, so hold the file to it.
    if (std::cmp_greater(bytes, unread_) || (bytes == 0 && unread_ > 0)) {
      return absl::DataLossError(Damage("a file's size is not as stated"));
    }
    unread_ -= bytes;
    return bytes;
  }

 private:
  Archive archive_;
  std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file_;
  std::uint64_t unread_;
};

OpenedStream OpenMember(const Archive& archive, std::uint64_t index, std::uint64_t size) {
  zip_file_t* file = zip_fopen_index(archive.get(), index, 0);
  if (file == nullptr) {
    return absl::InvalidArgumentError(absl::StrCat(
        "cannot be unpacked (", zip_strerror(archive.get()), "); unzip it and pass the folder"));
  }
  return std::make_unique<MemberStream>(archive, file, size);
}

}  // namespace

bool IsZip(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return false;
  std::string signature(4, '\0');
  std::ifstream(path, std::ios::binary).read(signature.data(), std::ssize(signature));
  return signature == "PK\3\4" || signature == "PK\5\6";
}

absl::StatusOr<Listing> ListZip(const std::string& path) {
  const auto refuse = [&path](absl::string_view cause) {
    return absl::InvalidArgumentError(absl::StrCat(Printable(path), ": ", cause));
  };
  zip_t* opened = zip_open(path.c_str(), ZIP_RDONLY, nullptr);
  if (opened == nullptr) return refuse(Damage("its list of files is unreadable"));
  const Archive archive(opened, &zip_discard);

  std::error_code error;
  const std::uint64_t packed_bytes = std::filesystem::file_size(path, error);
  std::uint64_t unpacked_bytes = 0;
  Listing listing;
  for (zip_int64_t index = 0; index < zip_get_num_entries(opened, 0); ++index) {
    zip_stat_t entry;
    if (zip_stat_index(opened, index, 0, &entry) != 0) return refuse(Damage(zip_strerror(opened)));
    std::string name = entry.name;
    std::ranges::replace(name, '\\', '/');
    if (name.ends_with('/')) continue;
    unpacked_bytes += std::min(entry.size, std::numeric_limits<std::uint64_t>::max() / 2);
    if (const absl::Status size = ExpansionLimit().Check(packed_bytes, unpacked_bytes);
        !size.ok()) {
      return refuse(size.message());
    }
    TableFile file{
        .name = Printable(absl::StrCat(path, "/", name)),
        .open = [archive, index, size = entry.size] { return OpenMember(archive, index, size); },
        .zip_ratio = std::max(
            1.0, static_cast<double>(entry.size) / (static_cast<double>(entry.comp_size) + 1))};
    if (!listing.emplace(name, std::move(file)).second) {
      return refuse(absl::StrCat("holds ", Quoted(name), " twice; zip the tables again"));
    }
  }
  if (listing.contains("[Content_Types].xml") || listing.contains("xl/workbook.xml") ||
      listing.contains("content.xml")) {
    return refuse("is a workbook; convert each sheet with File > Save As > CSV UTF-8");
  }
  return listing;
}

}  // namespace potluck
