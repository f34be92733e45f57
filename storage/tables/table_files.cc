#include "storage/tables/table_files.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/data/status.h"
#include "storage/tables/text.h"
#include "storage/tables/zip_archive.h"

namespace potluck {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kTableExtensions = ".csv .tsv .parquet .xlsx .xls .ods";
constexpr std::string_view kOtherExtensions = ".txt .dat .tab .psv .gz .zst .zip .bz2 .xz .tar";

// The NameKey of a file's name without the extensions of tables and archives.
std::string StemKey(fs::path name) {
  while (IsOneOf(name.extension().native(), kTableExtensions) ||
         IsOneOf(name.extension().native(), kOtherExtensions)) {
    name = name.stem();
  }
  return NameKey(name.native());
}

// "ratings" for ratings_2.csv or ratings.part2.csv. "ratings (2).csv" is a copy, not a part.
std::string SeriesKey(const std::string& name) {
  std::string key = StemKey(name);
  if (name.contains('(')) return key;
  if (key.starts_with("part")) return "part";
  while (!key.empty() && IsDigit(key.back())) key.pop_back();
  if (key.ends_with("part")) key.resize(key.size() - 4);
  return key;
}

// What systems and exporters leave beside the data: .DS_Store, _SUCCESS, __MACOSX, README.
bool IsClutter(const fs::path& path) {
  return std::ranges::any_of(path, [](const fs::path& part) {
    const std::string& name = part.native();
    return name.starts_with('.') || name.starts_with('_') || name.starts_with("~$") ||
           IsOneOf(part.stem().native(), "readme license licence manifest");
  });
}

bool NamesTable(const std::string& name) {
  return std::ranges::any_of(
      kTables, [&](Table table) { return MatchOf(StemKey(name), table) != Match::kNone; });
}

enum class Subfolders { kAll, kOfTables };

absl::StatusOr<Listing> ListFolder(const fs::path& folder, Subfolders subfolders) {
  Listing listing;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(
           folder, fs::directory_options::follow_directory_symlink, error);
       !error && entry != fs::end(entry); entry.increment(error)) {
    const fs::path name = entry->path().lexically_relative(folder);
    std::error_code unreadable;  // Reported if the file is ever opened.
    const bool is_folder = entry->is_directory(unreadable);
    const bool wanted = subfolders == Subfolders::kAll || NamesTable(*name.begin());
    // A link further down could lead in a circle, and bring the same rows again and again.
    const bool deep_link = entry.depth() > 0 && entry->is_symlink(unreadable);
    if (is_folder && deep_link && !IsClutter(name)) {
      return absl::InvalidArgumentError(Printable(entry->path().native()) +
                                        ": is a link to a folder; link its files instead");
    }
    if (IsClutter(name) || (is_folder && !wanted)) {
      entry.disable_recursion_pending();
    } else if (wanted && IsZip(entry->path())) {
      POTLUCK_ASSIGN_OR_RETURN(Listing members, ListZip(entry->path()));
      for (auto& [member, file] : members) {
        if (!IsClutter(member)) listing.emplace(name / member, std::move(file));
      }
    } else if (!is_folder) {
      listing.emplace(name, DiskFile(entry->path()));
    }
  }
  if (error) return absl::ErrnoToStatus(error.value(), Printable(folder.native()));
  return listing;
}

std::string TopName(const std::string& path) { return path.substr(0, path.find('/')); }

// A zipped folder has all its files under that folder's name.
Listing WithoutWrapper(Listing listing) {
  if (listing.empty()) return listing;
  const std::string wrapper = TopName(listing.begin()->first) + "/";
  const auto inside = [&](const auto& entry) { return entry.first.starts_with(wrapper); };
  if (!std::ranges::all_of(listing, inside)) return listing;
  Listing unwrapped;
  for (auto& [name, file] : listing) unwrapped.emplace(name.substr(wrapper.size()), file);
  return unwrapped;
}

bool HoldsFiles(const std::string& path) {
  std::error_code error;
  return path != "-" && (fs::is_directory(path, error) || IsZip(path));
}

absl::StatusOr<Listing> List(const std::string& path, Subfolders subfolders) {
  if (!IsZip(path)) return ListFolder(path, subfolders);
  POTLUCK_ASSIGN_OR_RETURN(Listing listing, ListZip(path));
  std::erase_if(listing, [](const auto& entry) { return IsClutter(entry.first); });
  return WithoutWrapper(std::move(listing));
}

// The names at the top of `listing` that make up `table`: one file or folder, or numbered parts.
absl::StatusOr<std::set<std::string>> NamesOfTable(const Listing& listing, Table table) {
  std::map<std::pair<Match, bool>, std::set<std::string>> by_merit;
  for (const auto& [path, file] : listing) {
    const std::string name = TopName(path);
    const Match match = MatchOf(SeriesKey(name), table);
    if (match != Match::kNone) by_merit[{match, SeriesKey(name) == StemKey(name)}].insert(name);
  }
  if (by_merit.empty()) return std::set<std::string>();
  const std::set<std::string>& names = by_merit.rbegin()->second;
  std::set<std::string> stems;
  for (const std::string& name : names) {
    if (stems.insert(StemKey(name)).second && SeriesKey(name) == SeriesKey(*names.begin())) {
      continue;
    }
    std::string flag = NameOf(table);
    std::ranges::replace(flag, '_', '-');
    return absl::InvalidArgumentError(absl::StrCat("both ", Quoted(*names.begin()), " and ",
                                                   Quoted(name), " could be the ", NameOf(table),
                                                   " table; remove one, or choose with --", flag));
  }
  return names;
}

// Whether the files are one export under any name: a single file, or a numbered series.
bool IsOneSeries(const Listing& listing) {
  return !listing.empty() && std::ranges::all_of(listing, [&](const auto& entry) {
    return entry.first == TopName(entry.first) && !NamesTable(entry.first) &&
           SeriesKey(entry.first) == SeriesKey(listing.begin()->first);
  });
}

absl::StatusOr<std::vector<TableFile>> PartsAt(const std::string& path) {
  if (!HoldsFiles(path)) return std::vector{DiskFile(path)};
  POTLUCK_ASSIGN_OR_RETURN(Listing listing, List(path, Subfolders::kAll));
  if (listing.empty()) return absl::NotFoundError(Printable(path) + ": holds no files");
  std::vector<TableFile> parts;
  for (auto& [name, file] : listing) parts.push_back(std::move(file));
  return parts;
}

// Fills in the tables that `files` lacks from the folder or zip at `path`.
absl::Status AddTablesAt(const std::string& path, TableFiles& files) {
  POTLUCK_ASSIGN_OR_RETURN(Listing listing, List(path, Subfolders::kOfTables));
  const bool one_series = IsOneSeries(listing) && files[Table::kInteractions].empty();
  for (const Table table : kTables) {
    const absl::StatusOr<std::set<std::string>> names = NamesOfTable(listing, table);
    const bool replaced = !files[table].empty();
    if (!names.ok() && replaced) continue;
    if (!names.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat(Printable(path), ": ", names.status().message()));
    }
    std::erase_if(listing, [&](const auto& entry) {
      const bool belongs = names->contains(TopName(entry.first));
      if (belongs && !replaced) files[table].push_back(entry.second);
      return belongs;
    });
  }
  for (const auto& [name, file] : listing) {
    if (one_series) {
      files[Table::kInteractions].push_back(file);
    } else if (name == TopName(name) &&
               IsOneOf(fs::path(name).extension().native(), kTableExtensions)) {
      files.unused.push_back(Printable(name));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<TableFiles> FindTableFiles(const TableOptions& options) {
  const std::array paths = {options.interactions, options.groups, options.group_interactions,
                            options.friends, options.items};
  if (std::ranges::count(paths, "-") + (options.data == "-" ? 1 : 0) > 1) {
    return absl::InvalidArgumentError("only one table can come from standard input");
  }
  TableFiles files;
  for (const Table table : kTables) {
    if (paths[Ordinal(table)].empty()) continue;
    POTLUCK_ASSIGN_OR_RETURN(files[table], PartsAt(paths[Ordinal(table)]));
  }
  if (HoldsFiles(options.data)) {
    POTLUCK_RETURN_IF_ERROR(AddTablesAt(options.data, files));
  } else if (!options.data.empty()) {
    if (!options.interactions.empty()) {
      return absl::InvalidArgumentError(
          Printable(options.data) +
          ": is not a folder or a zip, as DATA beside --interactions must be");
    }
    files[Table::kInteractions] = {DiskFile(options.data)};
  }
  return files;
}

}  // namespace potluck
