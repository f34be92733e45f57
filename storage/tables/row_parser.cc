#include "storage/tables/row_parser.h"

#include <algorithm>
#include <array>
#include <optional>

#include "absl/strings/str_cat.h"
#include "core/data/status.h"
#include "storage/tables/record_splitter.h"
#include "storage/tables/text.h"
#include "storage/tables/values.h"

namespace potluck {
namespace {

using enum Role;

// The last columns of MovieLens 100K's u.item.
constexpr auto kGenres = std::to_array<std::string_view>(
    {"Action", "Adventure", "Animation", "Children's", "Comedy", "Crime", "Documentary", "Drama",
     "Fantasy", "Film-Noir", "Horror", "Musical", "Mystery", "Romance", "Sci-Fi", "Thriller", "War",
     "Western"});

constexpr std::string_view kMemberMarks = "|;,";

[[gnu::cold]] absl::Status Bad(Role role, std::string_view cell, const char* complaint) {
  return absl::InvalidArgumentError(
      absl::StrCat("the ", NameOf(role), " ", Quoted(cell), " ", complaint));
}

// For free text, in which "NA" or "None" may be meant.
std::string_view UnlessNull(std::string_view cell) {
  return cell == "\\N" || cell == "NULL" ? "" : cell;
}

// Sets `value` from an optional cell, of which `parsed` is the reading.
template <typename T>
absl::Status Assign(T& value, std::optional<T> parsed, T if_missing, Role role,
                    std::string_view cell, const char* complaint) {
  value = parsed.value_or(if_missing);
  return parsed || IsMissing(cell) ? absl::OkStatus() : Bad(role, cell, complaint);
}

}  // namespace

RowParser::RowParser(const Layout& layout, TimeColumn& times) : layout_(layout), times_(times) {
  for (std::size_t role = 0; role < layout.columns.values.size(); ++role) {
    if (const std::optional<std::size_t> column = layout.columns.values[role]) {
      columns_.emplace_back(static_cast<Role>(role), *column);
    }
  }
  lists_friends_ = layout.columns[kFriend] && !layout.header.empty() &&
                   IsOneOf(NameKey(layout.header[*layout.columns[kFriend]]), "friends friendids");
}

bool RowParser::TakeHeading(std::span<const std::string_view> fields) {
  if (layout_.quirk != Quirk::kNetflixRatings) return std::ranges::equal(fields, layout_.header);
  const std::optional<std::string_view> film = NetflixFilmOf(fields);
  if (film) film_ = *film;
  return film.has_value();
}

inline std::string_view RowParser::CellAt(std::size_t column) const {
  return column < fields_.size() ? fields_[column] : std::string_view();
}

inline absl::Status RowParser::CheckId(Role role, std::string_view id) const {
  // \N is how database dumps write NULL.
  if (id.empty() || id == "\\N") return Bad(role, id, "is empty; fill it in");
  if (id.size() > kMaxIdBytes) return Bad(role, id, "is over the limit of 1024 bytes; shorten it");
  return absl::OkStatus();
}

absl::Status RowParser::ParseIds(Role role, std::string_view cell, std::string_view marks,
                                 std::vector<std::string_view>& ids) const {
  AppendList(cell, marks, ids);
  for (const std::string_view id : ids) POTLUCK_RETURN_IF_ERROR(CheckId(role, id));
  return absl::OkStatus();
}

inline absl::Status RowParser::ParseTime(std::string_view cell, const Place& place) {
  if (const std::optional<std::size_t> column = layout_.columns[kTimeOfDay];
      column && !IsMissing(cell) && !IsMissing(CellAt(*column))) {
    cell = joined_.assign(cell).append(" ").append(CellAt(*column));
  }
  POTLUCK_ASSIGN_OR_RETURN(row_.time, times_.Parse(cell, place));
  return absl::OkStatus();
}

inline absl::Status RowParser::ParseCell(Role role, std::string_view cell, const Place& place) {
  switch (role) {
    case kUser:
      row_.users.emplace_back(cell.data(), cell.size());
      return CheckId(role, cell);
    case kMembers:
      if (!row_.users.empty() && IsMissing(cell)) break;
      POTLUCK_RETURN_IF_ERROR(ParseIds(role, cell, kMemberMarks, row_.users));
      if (row_.users.empty()) return Bad(role, cell, "are empty; fill them in");
      break;
    case kGroup:
      return CheckId(role, row_.group = cell);
    case kItem:
      return CheckId(role, row_.item = cell);
    case kFriend:
      row_.friends.clear();
      if (lists_friends_) {
        return ParseIds(role, IsMissing(cell) ? "" : cell, kMemberMarks, row_.friends);
      }
      return CheckId(role, row_.friends.emplace_back(cell));
    case kRating:
      return Assign(row_.rating, ParseRating(cell), kNoRating, role, cell,
                    "is neither a score nor a thumb; correct it or leave it empty");
    case kTimestamp:
      return ParseTime(cell, place);
    case kTimeOfDay:
      break;
    case kCount:
      return Assign(row_.count, ParseCount(cell, layout_.separator == ';' ? '.' : ','), 1U, role,
                    cell, "is not a whole number from 0; correct it, or pass --columns count=");
    case kOuting:
      row_.outing = IsMissing(cell) ? "" : cell;
      break;
    case kEventId:
      row_.event_id = UnlessNull(cell);
      break;
    case kNegatives:
      row_.negatives.clear();
      return ParseIds(role, cell, "|", row_.negatives);
    case kTitle:
      row_.title = UnlessNull(cell);
      break;
    case kTags:
      row_.tags.clear();
      if (IsMissing(cell) || cell == "(no genres listed)") break;
      return ParseIds(role, cell, "|", row_.tags);
    case kAvailable:
      return Assign(row_.available, ParseBoolean(cell), true, role, cell,
                    "is neither true nor false; correct it, or pass --columns available=");
  }
  return absl::OkStatus();
}

absl::Status RowParser::CheckWidth() const {
  if (layout_.quirk == Quirk::kNetflixTitles ||
      std::ranges::all_of(fields_.subspan(layout_.width), &std::string_view::empty)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat("the row has ", fields_.size(), " fields, not ", layout_.width, ", and ends in ",
                   Quoted(fields_.back()), "; put quotes around values that hold ",
                   SeparatorName(layout_.separator)));
}

void RowParser::ApplyQuirk() {
  if (layout_.quirk == Quirk::kNetflixRatings) row_.item = film_;
  if (layout_.quirk == Quirk::kNetflixTitles && fields_.size() > layout_.width) {
    joined_ = row_.title;
    for (std::size_t column = layout_.width; column < fields_.size(); ++column) {
      if (fields_[column].empty()) continue;
      // The splitter took the space after the comma, unless it was one inside "20,000".
      const bool in_number =
          !joined_.empty() && IsDigit(joined_.back()) && IsDigit(fields_[column].front());
      joined_.append(in_number ? "," : ", ").append(fields_[column]);
    }
    row_.title = joined_;
  }
  if (layout_.quirk == Quirk::kGenreFlags) {
    row_.tags.clear();
    for (std::size_t genre = 0; genre < kGenres.size(); ++genre) {
      if (CellAt(layout_.width - kGenres.size() + genre) == "1") {
        row_.tags.push_back(kGenres[genre]);
      }
    }
  }
}

absl::Status RowParser::Parse(std::span<const std::string_view> fields, const Place& place) {
  fields_ = fields;
  if (fields.size() > layout_.width) POTLUCK_RETURN_IF_ERROR(CheckWidth());
  row_.users.clear();
  for (const auto& [role, column] : columns_) {
    POTLUCK_RETURN_IF_ERROR(ParseCell(role, CellAt(column), place));
  }
  if (layout_.quirk == Quirk::kNone) return absl::OkStatus();
  ApplyQuirk();
  return CheckId(kItem, row_.item);
}

}  // namespace potluck
