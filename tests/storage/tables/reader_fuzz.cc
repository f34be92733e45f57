#include "tests/storage/tables/reader_fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>
#include <string>
#include <string_view>

#include "storage/tables/read_dataset.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

void Require(bool holds, const char* promise) {
  if (holds) return;
  std::cerr << "broken promise: " << promise << '\n';
  std::abort();
}

// A path, since zips are opened by path, that leads to memory.
std::string PathTo(std::string_view bytes, Table table) {
  static const auto kFiles = [] {
    std::array<int, kTables.size()> files{};
    for (int& file : files) file = memfd_create("table", 0);
    return files;
  }();
  const int file = kFiles[Ordinal(table)];
  Require(
      ftruncate(file, 0) == 0 && pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
      "the input can be written");
  return "/proc/self/fd/" + std::to_string(file);
}

TableOptions OptionsFrom(std::string_view input) {
  const auto choice = static_cast<std::uint8_t>(input.front());
  TableOptions options{.encoding = std::array{"", "", "windows-1252", "utf-16"}[choice & 3],
                       .columns = {std::array{"", "", "members=1,item=2,count=3",
                                              "user=Who,rating="}[choice >> 2 & 3]},
                       .time_format = std::array{"", "", "%d/%m/%Y", "excel"}[choice >> 4 & 3],
                       .skip_bad_rows = (choice & 64) != 0,
                       .now = 1'800'000'000};
  const std::array paths = {&options.interactions, &options.groups, &options.group_interactions,
                            &options.friends, &options.items};
  for (const Table table : kTables) {
    if (input.empty()) break;
    input.remove_prefix(1);
    const bool whole = (choice & 128) != 0;  // Archives may hold any byte.
    const std::string_view bytes = whole ? input : input.substr(0, input.find('\x1e'));
    if (!bytes.empty()) *paths[Ordinal(table)] = PathTo(bytes, table);
    input.remove_prefix(bytes.size());
  }
  return options;
}

void CheckMessage(std::string_view message) {
  Require(!message.empty() && Printable(message) == message, "messages are safe to print");
}

void CheckId(std::string_view id) {
  Require(!id.empty() && id.size() <= kMaxIdBytes && ValidTextLength(id) == id.size(),
          "ids are UTF-8 within the limit");
}

void CheckData(const Dataset& data, Time now) {
  const auto check_event = [&](const auto& event) {
    constexpr Time kBefore1900 = -2'210'000'000;
    Require(event.time == kNoTime || (event.time > kBefore1900 && event.time <= now),
            "times are plausible");
    CheckId(data.catalogue.id(event.item));
  };
  Require(!data.interactions.empty() || !data.outings.empty(), "there are events");
  for (const Interaction& row : data.interactions) {
    check_event(row);
    CheckId(data.users[row.user]);
    Require(row.count > 0 && !std::isinf(row.rating), "counts and ratings are in range");
  }
  for (const Outing& outing : data.outings) {
    check_event(outing);
    Require(!data.MembersOf(outing).empty(), "outings have members");
    for (const UserIndex member : data.MembersOf(outing)) CheckId(data.users[member]);
  }
  for (std::size_t item = 0; item < data.catalogue.size(); ++item) {
    const ItemDetails details = data.catalogue.DetailsOf(static_cast<ItemIndex>(item));
    Require(ValidTextLength(details.title) == details.title.size(), "titles are UTF-8");
    std::ranges::for_each(details.tags, CheckId);
  }
}

void ReadAndCheck(std::string_view input) {
  const TableOptions options = OptionsFrom(input);
  absl::StatusOr<Tables> tables = ReadDataset(options);
  if (!tables.ok()) return CheckMessage(std::string(tables.status().message()));
  std::ranges::for_each(tables->notes, CheckMessage);
  CheckData(Canonical(std::move(tables->data)), options.now);
}

}  // namespace
}  // namespace potluck

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size > 0) potluck::ReadAndCheck({reinterpret_cast<const char*>(data), size});
  return 0;
}
