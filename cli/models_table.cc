#include "cli/models_table.h"

#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/time/time.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

std::string FigureOf(const v1::Version& version, const std::string& name) {
  const auto found = version.figures().find(name);
  return found == version.figures().end() ? "-" : absl::StrFormat("%.3f", found->second);
}

std::string StateOf(const v1::Version& version, bool held) {
  std::vector<std::string> words;
  if (version.active()) words.emplace_back(held ? "active, held" : "active");
  for (const std::string& label : version.labels()) words.push_back("label " + label);
  if (!version.fault().empty()) words.push_back("refused: " + version.fault());
  return Printable(absl::StrJoin(words, ", "));
}

std::string PublishedAt(const v1::Version& version) {
  if (!version.has_creation_time()) return "-";
  return absl::FormatTime("%Y-%m-%d %H:%M",
                          absl::FromUnixSeconds(version.creation_time().seconds()),
                          absl::UTCTimeZone());
}

}  // namespace

std::string VersionTable(const v1::ListVersionsResponse& list) {
  if (list.versions().empty()) return "There are no versions; `potluck train` makes one.\n";
  std::string table;
  const auto add_row = [&table](const auto&... cells) {
    absl::StrAppendFormat(&table, "%7s  %-16s  %8s  %7s  %6s  %7s  %10s  %s", cells...);
    absl::StripTrailingAsciiWhitespace(&table);
    table += '\n';
  };
  add_row("Version", "Published (UTC)", "MB", "Hits@10", "Margin", "NDCG@10", "Popularity", "");
  for (const v1::Version& version : list.versions()) {
    add_row(absl::StrCat(version.number()), PublishedAt(version),
            absl::StrFormat("%.1f", static_cast<double>(version.size_bytes()) / 1e6),
            FigureOf(version, "hits_at_10"), FigureOf(version, "hits_at_10_margin"),
            FigureOf(version, "ndcg_at_10"), FigureOf(version, "popularity_hits_at_10"),
            StateOf(version, list.held()));
  }
  return list.held() ? table + kHoldNotice : table;
}

}  // namespace potluck
