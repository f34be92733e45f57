#include "storage/tables/write_dataset.h"

#include <cerrno>
#include <fstream>
#include <initializer_list>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/time/time.h"
#include "core/data/status.h"
#include "storage/tables/schema.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

namespace fs = std::filesystem;

std::string GroupId(std::size_t group) { return absl::StrCat("party", group + 1); }

void WriteInteractions(const Dataset& data, std::ostream& file) {
  WriteRow(file, {"user", "item", "rating", "timestamp", "count"});
  for (const Interaction& row : data.interactions) {
    const std::string rating = IsRated(row.rating) ? absl::StrCat(row.rating) : "";
    WriteRow(file, {data.users[row.user], data.catalogue.id(row.item), rating, TimeCell(row.time),
                    row.count});
  }
}

void WriteOutings(const Dataset& data, std::ostream& file) {
  WriteRow(file, {"group", "item", "timestamp"});
  for (const Outing& outing : data.outings) {
    WriteRow(file, {GroupId(Ordinal(outing.group)), data.catalogue.id(outing.item),
                    TimeCell(outing.time)});
  }
}

void WriteFriends(const Dataset& data, std::ostream& file) {
  WriteRow(file, {"user", "friend"});
  for (const Friendship& pair : data.friendships) {
    WriteRow(file, {data.users[pair.first], data.users[pair.second]});
  }
}

void WriteItems(const Dataset& data, std::ostream& file) {
  WriteRow(file, {"item", "title", "tags", "available"});
  for (std::size_t index = 0; index < data.catalogue.size(); ++index) {
    const auto item = static_cast<ItemIndex>(index);
    const ItemDetails details = data.catalogue.DetailsOf(item);
    if (!details.listed) continue;
    WriteRow(file, {data.catalogue.id(item), details.title, absl::StrJoin(details.tags, "|"),
                    details.available ? "true" : "false"});
  }
}

// By Table.
constexpr std::array kWriters = {WriteInteractions, WriteGroups, WriteOutings, WriteFriends,
                                 WriteItems};

fs::path PathOf(const fs::path& folder, Table table) { return folder / (NameOf(table) + ".csv"); }

}  // namespace

void WriteRow(std::ostream& file, std::initializer_list<absl::AlphaNum> cells) {
  std::string line;
  for (const absl::AlphaNum& cell : cells) {
    if (cell.Piece().find_first_of(",\"\r\n") == absl::string_view::npos) {
      absl::StrAppend(&line, cell, ",");
    } else {
      absl::StrAppend(&line, "\"", absl::StrReplaceAll(cell.Piece(), {{"\"", "\"\""}}), "\",");
    }
  }
  line.back() = '\n';
  file << line;
}

std::string TimeCell(Time time) {
  if (time == kNoTime) return "";
  return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", absl::FromUnixSeconds(time), absl::UTCTimeZone());
}

void WriteGroups(const Dataset& data, std::ostream& file) {
  WriteRow(file, {"group", "user"});
  for (std::size_t group = 0; group < data.groups.size(); ++group) {
    for (const UserIndex user : data.groups[group])
      WriteRow(file, {GroupId(group), data.users[user]});
  }
}

absl::Status CheckFreeForTables(const fs::path& folder) {
  std::error_code error;
  if (!fs::exists(folder, error) ||
      (fs::is_directory(folder, error) && fs::is_empty(folder, error))) {
    return absl::OkStatus();
  }
  return absl::AlreadyExistsError(Printable(folder.native()) +
                                  ": is already in use; name a new or empty folder");
}

absl::Status WriteDataset(const Dataset& data, const fs::path& folder) {
  POTLUCK_RETURN_IF_ERROR(CheckFreeForTables(folder));
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) return absl::ErrnoToStatus(error.value(), Printable(folder.native()));
  for (const Table table : kTables) {
    std::ofstream file(PathOf(folder, table), std::ios::binary);
    kWriters[Ordinal(table)](data, file);
    file.close();
    if (file) continue;
    const int cause = errno;
    for (const Table written : kTables) fs::remove(PathOf(folder, written), error);
    return absl::ErrnoToStatus(cause, Printable(PathOf(folder, table).native()));
  }
  return absl::OkStatus();
}

}  // namespace potluck
