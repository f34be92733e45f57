#include "cli/recommend_table.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/time/time.h"
#include "core/model/names.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

using Reply = v1::RecommendForGroupResponse;

constexpr std::size_t kMainReasons = 4;
constexpr const char* kUnderItem = "               ";

std::size_t CharactersIn(const std::string& text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

std::string Padded(const std::string& text, std::size_t width) {
  return text + std::string(width - CharactersIn(text), ' ');
}

template <typename Rows, typename Text>
std::size_t ColumnWidth(const std::string& heading, const Rows& rows, Text text) {
  std::size_t width = heading.size();
  for (const auto& row : rows)
    width = std::max(width, CharactersIn(Printable(std::invoke(text, row))));
  return width;
}

std::string InWords(const v1::Reason& reason) {
  const std::string whose = Printable(reason.member_id()) + "'s ";
  switch (reason.kind()) {
    case v1::REASON_KIND_TASTE:
      return whose + "taste";
    case v1::REASON_KIND_PAST_VISITS:
      return whose + "past visits";
    case v1::REASON_KIND_SIMILAR_ITEMS:
      return whose + "similar items";
    case v1::REASON_KIND_GROUP_HISTORY:
      return "the group's history";
    default:
      return ShortName(reason.kind());
  }
}

// The strongest reasons for and against, and the rest in one, so that they add up to the score.
std::string MainReasons(const v1::Explanation& explanation) {
  std::vector<v1::Reason> reasons(explanation.reasons().begin(), explanation.reasons().end());
  std::ranges::stable_sort(reasons, std::greater(), [](const v1::Reason& reason) {
    return std::abs(reason.contribution());
  });
  std::vector<std::string> parts;
  double rest = 0;
  for (const v1::Reason& reason : reasons) {
    if (parts.size() == kMainReasons) {
      rest += reason.contribution();
    } else {
      parts.push_back(absl::StrFormat("%s %+.2f", InWords(reason), reason.contribution()));
    }
  }
  if (reasons.size() > kMainReasons) parts.push_back(absl::StrFormat("the rest %+.2f", rest));
  return absl::StrJoin(parts, ", ");
}

std::string Explained(const v1::Explanation& explanation) {
  std::vector<std::string> scores;
  for (const v1::MemberScore& member : explanation.member_scores()) {
    const bool decides = member.member_id() == explanation.deciding_member_id();
    scores.push_back(absl::StrFormat("%s %.2f%s", Printable(member.member_id()), member.score(),
                                     decides ? " (decides)" : ""));
  }
  std::string lines;
  if (!scores.empty())
    absl::StrAppend(&lines, kUnderItem, "scores: ", absl::StrJoin(scores, ", "), "\n");
  if (!explanation.reasons().empty()) {
    absl::StrAppend(&lines, kUnderItem, "why: ", MainReasons(explanation), "\n");
  }
  return lines;
}

std::string Items(const Reply& reply) {
  if (reply.items().empty()) return "No item passes the filters and the seen policy.\n";
  const bool titled =
      std::ranges::any_of(reply.items(), [](const auto& item) { return !item.title().empty(); });
  const std::size_t width = ColumnWidth("Item", reply.items(), &v1::RecommendedItem::item_id);
  const auto names = [width](const std::string& id, const std::string& title) {
    return title.empty() ? id : absl::StrCat(Padded(id, width), "  ", title);
  };
  std::string table =
      absl::StrFormat("%4s %8s  %s\n", "#", "Score", names("Item", titled ? "Title" : ""));
  int place = 0;
  for (const v1::RecommendedItem& item : reply.items()) {
    absl::StrAppendFormat(&table, "%4d %8.3f  %s\n%s", ++place, item.score(),
                          names(Printable(item.item_id()), Printable(item.title())),
                          Explained(item.explanation()));
  }
  return table;
}

std::string Weights(const Reply& reply) {
  if (reply.member_weights().empty())
    return "No member is known, so these are the popular items.\n";
  const std::size_t width =
      ColumnWidth("Member", reply.member_weights(), &v1::MemberWeight::member_id);
  std::string table = absl::StrCat(Padded("Member", width), "  Weight\n");
  for (const v1::MemberWeight& member : reply.member_weights()) {
    absl::StrAppendFormat(&table, "%s  %5.1f%%\n", Padded(Printable(member.member_id()), width),
                          100 * member.weight());
  }
  return table;
}

std::string Unknown(const char* what, const google::protobuf::RepeatedPtrField<std::string>& ids) {
  if (ids.empty()) return "";
  return absl::StrCat("Unknown ", what, ": ", Printable(absl::StrJoin(ids, ", ")), "\n");
}

std::string Settings(const Reply& reply) {
  std::string line = absl::StrFormat(
      "Version %d, scorer %s, aggregation %s, seen policy %s", reply.model_version(),
      ShortName(reply.scorer()), ShortName(reply.aggregation()), ShortName(reply.seen_policy()));
  if (reply.has_time()) {
    line += absl::FormatTime(", as of %E4Y-%m-%d", absl::FromUnixSeconds(reply.time().seconds()),
                             absl::UTCTimeZone());
  }
  return line + "\n";
}

}  // namespace

std::string ToTable(const Reply& reply) {
  return absl::StrCat(Items(reply), "\n", Weights(reply), "\n",
                      Unknown("members", reply.unknown_member_ids()),
                      Unknown("items", reply.unknown_item_ids()),
                      Unknown("tags", reply.unknown_tags()), Settings(reply));
}

}  // namespace potluck
