#include "tests/storage/tables/tables_fixture.h"

#include <zip.h>
#include <zlib.h>
#include <zstd.h>

#include <cstdlib>
#include <fstream>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/time/time.h"

namespace potluck {
namespace {

std::string TimeOrNothing(Time time) {
  if (time == kNoTime) return "";
  return absl::FormatTime(time % 60 == 0 ? " %Y-%m-%dT%H:%M" : " %Y-%m-%dT%H:%M:%S",
                          absl::FromUnixSeconds(time), absl::UTCTimeZone());
}

}  // namespace

std::string Gzipped(const std::string& bytes) {
  z_stream stream{};
  deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::string Zstandard(const std::string& bytes) {
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1));
  return packed;
}

std::string Zipped(const Files& files) {
  zip_source_t* memory = zip_source_buffer_create(nullptr, 0, 0, nullptr);
  zip_source_keep(memory);
  zip_t* archive = zip_open_from_source(memory, ZIP_TRUNCATE, nullptr);
  for (const auto& [name, bytes] : files) {
    zip_file_add(archive, name.c_str(), zip_source_buffer(archive, bytes.data(), bytes.size(), 0),
                 0);
  }
  zip_close(archive);
  zip_stat_t stat;
  zip_source_stat(memory, &stat);
  std::string packed(stat.size, '\0');
  zip_source_open(memory);
  zip_source_read(memory, packed.data(), packed.size());
  zip_source_free(memory);
  return packed;
}

std::string Described(const Dataset& data) {
  std::string text;
  for (const Interaction& row : data.interactions) {
    absl::StrAppend(&text, data.users[row.user], " ", data.catalogue.id(row.item),
                    IsRated(row.rating) ? absl::StrCat(" ", row.rating) : "",
                    TimeOrNothing(row.time), row.count > 1 ? absl::StrCat(" x", row.count) : "",
                    "\n");
  }
  const auto add_id = [&](std::string* out, UserIndex user) { *out += data.users[user]; };
  for (const Outing& outing : data.outings) {
    absl::StrAppend(&text, absl::StrJoin(data.MembersOf(outing), "+", add_id), " ",
                    data.catalogue.id(outing.item), TimeOrNothing(outing.time), "\n");
  }
  for (const auto& [first, second] : data.friendships) {
    absl::StrAppend(&text, data.users[first], "~", data.users[second], "\n");
  }
  for (std::size_t index = 0; index < data.catalogue.size(); ++index) {
    const auto item = static_cast<ItemIndex>(index);
    const ItemDetails details = data.catalogue.DetailsOf(item);
    if (!details.listed) continue;
    absl::StrAppend(&text, data.catalogue.id(item), ": ", details.title, " [",
                    absl::StrJoin(details.tags, "|"),
                    details.available ? "]\n" : "] unavailable\n");
  }
  return text;
}

TablesFixture::TablesFixture() {
  std::string name = testing::TempDir() + "potluck-XXXXXX";
  folder = mkdtemp(name.data());
}

TablesFixture::~TablesFixture() { std::filesystem::remove_all(folder); }

std::string TablesFixture::ReadFiles(const Files& files, const std::string& data) {
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    std::filesystem::remove_all(entry);
  }
  for (const auto& [name, bytes] : files) {
    std::filesystem::create_directories((folder / name).parent_path());
    std::ofstream(folder / name, std::ios::binary) << bytes;
  }
  options.data = folder / data;
  absl::StatusOr<Tables> tables = ReadDataset(options);
  notes = tables.ok() ? absl::StrJoin(tables->notes, "\n") : "";
  if (!tables.ok()) return absl::StrCat("error: ", tables.status().message());
  return Described(Canonical(std::move(tables->data)));
}

}  // namespace potluck
