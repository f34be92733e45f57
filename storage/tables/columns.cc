#include "storage/tables/columns.h"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/data/status.h"
#include "storage/tables/text.h"
#include "storage/tables/time_spelling.h"
#include "storage/tables/values.h"

namespace potluck {
namespace {

using enum Role;
using Values = std::vector<std::string_view>;

Values ValuesIn(std::span<const Cells> rows, std::size_t column) {
  Values values;
  for (const Cells& row : rows) {
    if (column < row.size() && !IsMissing(row[column])) values.push_back(row[column]);
  }
  return values;
}

// A few bad cells must not change what a column is taken for: they are reported later.
bool Mostly(const Values& values, bool (*holds)(std::string_view)) {
  return 2 * std::ranges::count_if(values, holds) > std::ssize(values);
}

bool HasDigit(std::string_view cell) { return std::ranges::any_of(cell, IsDigit); }
bool IsNumber(std::string_view cell) { return ParseNumber(cell).has_value(); }
bool IsRating(std::string_view cell) { return ParseRating(cell).has_value(); }
bool IsTime(std::string_view cell) { return ReadTime(cell).any(); }
bool IsDate(std::string_view cell) { return IsTime(cell) && !IsNumber(cell); }
bool IsClock(std::string_view cell) { return cell.find(':') <= 2; }
bool HasTimeOfDay(std::string_view cell) {
  return cell.contains(':') || (IsNumber(cell) && cell.size() > 8);
}
bool IsList(std::string_view cell) { return cell.find_first_of("|;,") != std::string_view::npos; }

bool IsTaken(const Columns& columns, std::size_t column) {
  return std::ranges::count(columns.values, column) > 0;
}

std::string Listed(const Cells& cells) {
  constexpr std::size_t kShown = 12;
  Cells shown;
  for (const std::string& cell : cells) {
    shown.push_back(shown.size() < kShown ? Quoted(cell) : "...");
    if (shown.size() > kShown) break;
  }
  return absl::StrJoin(shown, ", ");
}

// How --columns names a role of `table`.
std::string FlagFor(Table table, Role role) {
  return absl::StrCat("--columns ", table == Table::kInteractions ? "" : NameOf(table) + ".",
                      NameOf(role));
}

std::optional<std::size_t> FindChosen(const Cells& header, const ColumnChoice& choice) {
  if (choice.name.empty() || choice.position) return std::nullopt;
  auto found = std::ranges::find(header, choice.name);
  if (found == header.end()) found = std::ranges::find(header, NameKey(choice.name), NameKey);
  return found == header.end() ? std::nullopt : std::optional(found - header.begin());
}

absl::StatusOr<Columns> ChosenColumns(const Cells& header, Table table,
                                      const ColumnChoices& choices) {
  Columns columns;
  for (const Role role : RolesOf(table)) {
    const std::optional<ColumnChoice>& choice = choices[role];
    if (!choice || choice->name.empty()) continue;
    const auto column = choice->position ? choice->position : FindChosen(header, *choice);
    if (!column && !choice->binding) continue;
    if (!column || *column >= header.size() || IsTaken(columns, *column)) {
      return absl::InvalidArgumentError(
          absl::StrCat(FlagFor(table, role), "=", Printable(choice->name),
                       " names no free column among ", Listed(header)));
    }
    columns[role] = column;
  }
  return columns;
}

// The free columns whose names match `role` best. Of "venue" and "venue_id", only the id does.
std::vector<std::size_t> BestNamed(const Cells& header, const Columns& columns, Table table,
                                   Role role) {
  std::vector<std::size_t> best;
  Match best_match = Match::kPossible;
  Cells keys(header.size());
  std::ranges::transform(header, keys.begin(), ColumnKey);
  for (std::size_t column = 0; column < header.size(); ++column) {
    const Match match = MatchOf(keys[column], table, role);
    if (match < best_match || IsTaken(columns, column)) continue;
    if (role != kTitle && std::ranges::count(keys, keys[column] + "id") > 0) continue;
    if (match > best_match) best.clear();
    best_match = match;
    best.push_back(column);
  }
  return best;
}

// A column of clock times is no timestamp, but completes a column of dates.
void FindTimeOfDay(const Cells& header, std::span<const Cells> rows, Table table,
                   Columns& columns) {
  for (std::size_t column = 0; column < header.size() && !columns[kTimeOfDay]; ++column) {
    if (MatchOf(ColumnKey(header[column]), table, kTimestamp) != Match::kNone &&
        !IsTaken(columns, column) && Mostly(ValuesIn(rows, column), IsClock)) {
      columns[kTimeOfDay] = column;
    }
  }
}

// A column called "party" may hold lists of people instead of an id.
std::optional<std::size_t> FindParties(const Cells& header, std::span<const Cells> rows,
                                       Table table) {
  if (table != Table::kInteractions) return std::nullopt;
  for (std::size_t column = 0; column < header.size(); ++column) {
    if (MatchOf(ColumnKey(header[column]), table, kGroup) != Match::kNone &&
        std::ranges::any_of(ValuesIn(rows, column), IsList)) {
      return column;
    }
  }
  return std::nullopt;
}

// Corrects what the names alone say about people: "guests" may be a head count, and "user" lists.
void SettlePeople(std::span<const Cells> rows, Table table, const ColumnChoices& choices,
                  Columns& columns) {
  if (columns[kMembers] && !choices[kMembers] && (columns[kUser] || columns[kGroup])) {
    const Values members = ValuesIn(rows, *columns[kMembers]);
    const bool needed = table == Table::kGroups && !columns[kUser];
    if (!needed && std::ranges::none_of(members, IsList) && Mostly(members, IsNumber)) {
      columns[kMembers].reset();
    }
  }
  if (columns[kUser] && !columns[kMembers] && !choices[kUser] && MembersStandFor(table, kUser) &&
      FindListOfIds(ValuesIn(rows, *columns[kUser]))) {
    std::swap(columns[kUser], columns[kMembers]);
  }
}

absl::Status CheckRequired(const Columns& columns, const Cells& header, Table table) {
  for (const Role role : RequiredRolesOf(table)) {
    if (columns[role] || (columns[kMembers] && MembersStandFor(table, role))) continue;
    return absl::InvalidArgumentError(absl::StrCat("no ", NameOf(role), " column among ",
                                                   Listed(header), "; name it with ",
                                                   FlagFor(table, role), "=NAME"));
  }
  return absl::OkStatus();
}

// The role of an unnamed column after the required ones. Numbers above 10 could be play counts.
std::optional<Role> RoleByValues(const Values& values, std::size_t column, Table table) {
  if (table == Table::kItems) return column == 1 ? kTitle : kTags;
  if (Mostly(values, IsTime)) return kTimestamp;
  const auto is_large = [](std::string_view cell) { return ParseRating(cell).value_or(0) > 10; };
  if (table == Table::kInteractions && Mostly(values, IsRating) &&
      std::ranges::none_of(values, is_large)) {
    return kRating;
  }
  return std::nullopt;
}

std::optional<Columns> GuessColumns(std::span<const Cells> rows, std::size_t width, Table table) {
  const std::span<const Role> required = RequiredRolesOf(table);
  if (width < required.size()) return std::nullopt;
  Columns columns;
  for (std::size_t column = 0; column < width; ++column) {
    const Values values = ValuesIn(rows, column);
    if (column < required.size()) {
      if (Mostly(values, IsDate)) return std::nullopt;
      columns[required[column]] = column;
    } else if (!values.empty() && table != Table::kFriends) {
      const std::optional<Role> role = RoleByValues(values, column, table);
      if (!role || columns[*role]) return std::nullopt;
      if (table != Table::kGroups) columns[*role] = column;
    }
  }
  return columns;
}

bool Resembles(const std::string& name, std::span<const Cells> rows, std::size_t column,
               Role role) {
  const std::string key = ColumnKey(name);
  const auto mentions = [&](const char* word) { return key.contains(word); };
  if (role == kOuting) return MatchOf(key, Table::kInteractions, kGroup) != Match::kNone;
  if (role == kTimestamp)
    return Mostly(ValuesIn(rows, column), key.ends_with("id") ? IsDate : IsTime);
  return role == kRating && (mentions("rating") || mentions("score") || mentions("star")) &&
         Mostly(ValuesIn(rows, column), IsRating);
}

bool AnyPosition(const ColumnChoices& choices) {
  return std::ranges::any_of(choices.values,
                             [](const auto& choice) { return choice && choice->position; });
}

}  // namespace

Match BestMatchOf(const std::string& cell, Table table, const ColumnChoices& choices) {
  const std::string key = ColumnKey(cell);
  Match best = Match::kNone;
  for (const Role role : RolesOf(table)) {
    if (choices[role] && FindChosen({cell}, *choices[role])) return Match::kDocumented;
    best = std::max(best, MatchOf(key, table, role));
  }
  return best;
}

absl::StatusOr<Columns> ColumnsByName(const Cells& header, std::span<const Cells> rows, Table table,
                                      const ColumnChoices& choices) {
  POTLUCK_ASSIGN_OR_RETURN(Columns columns, ChosenColumns(header, table, choices));
  for (const Role role : RolesOf(table)) {
    if (role == kTimestamp && !choices[kTimeOfDay]) FindTimeOfDay(header, rows, table, columns);
    if (columns[role] || (choices[role] && choices[role]->name.empty())) continue;
    const std::vector<std::size_t> best = BestNamed(header, columns, table, role);
    if (best.size() > 1) {
      return absl::InvalidArgumentError(absl::StrCat(
          "both ", Quoted(header[best[0]]), " and ", Quoted(header[best[1]]), " could be the ",
          NameOf(role), " column; choose with ", FlagFor(table, role), "=NAME or =POSITION"));
    }
    if (!best.empty()) columns[role] = best.front();
  }
  const bool takes_clock =
      columns[kTimestamp] && !Mostly(ValuesIn(rows, *columns[kTimestamp]), HasTimeOfDay);
  if (!takes_clock) columns[kTimeOfDay].reset();
  if (!columns[kUser] && !columns[kMembers]) columns[kMembers] = FindParties(header, rows, table);
  SettlePeople(rows, table, choices, columns);
  POTLUCK_RETURN_IF_ERROR(CheckRequired(columns, header, table));
  return columns;
}

absl::StatusOr<Columns> ColumnsByPosition(std::span<const Cells> rows, Table table,
                                          const ColumnChoices& choices) {
  const Cells& widest = *std::ranges::max_element(rows, {}, &Cells::size);
  POTLUCK_ASSIGN_OR_RETURN(Columns columns, ChosenColumns(widest, table, choices));
  if (!AnyPosition(choices)) {
    const std::optional<Columns> guessed = GuessColumns(rows, widest.size(), table);
    if (!guessed) {
      const std::span<const Role> roles = RequiredRolesOf(table);
      return absl::InvalidArgumentError(absl::StrCat(
          "there is no header, and the columns of ", Listed(rows.front()),
          " are unclear; give each one's position, as in ", FlagFor(table, roles.front()), "=1",
          table == Table::kInteractions ? ",item=2,rating=3 (or count=3 for play counts)" : ""));
    }
    for (const Role role : RolesOf(table)) {
      if (!choices[role] || !choices[role]->name.empty()) columns[role] = (*guessed)[role];
    }
  }
  SettlePeople(rows, table, choices, columns);
  POTLUCK_RETURN_IF_ERROR(CheckRequired(columns, rows.front(), table));
  return columns;
}

bool StartsWithUnknownHeader(std::span<const Cells> rows, Table table,
                             const ColumnChoices& choices) {
  const Cells& first = rows.front();
  if (std::ranges::any_of(first, IsNumber)) return false;
  const auto is_word_above_digits = [&](std::size_t column) {
    if (column >= first.size() || IsMissing(first[column]) || HasDigit(first[column])) return false;
    const Values below = ValuesIn(rows.subspan(1), column);
    return !IsRating(first[column]) && !below.empty() && std::ranges::all_of(below, HasDigit);
  };
  // Chosen positions say that the ids are data, however they look.
  if (AnyPosition(choices)) {
    return std::ranges::any_of(std::array{kRating, kTimestamp, kCount}, [&](Role role) {
      return choices[role] && choices[role]->position &&
             is_word_above_digits(*choices[role]->position);
    });
  }
  if (table == Table::kItems) return is_word_above_digits(0);  // Titles may hold anything.
  for (std::size_t column = 0; column < first.size(); ++column) {
    if (is_word_above_digits(column)) return true;
  }
  return false;
}

std::vector<std::string> NotesOnIgnored(const Cells& header, std::span<const Cells> rows,
                                        Table table, const ColumnChoices& choices,
                                        const Columns& columns) {
  std::vector<std::string> notes;
  for (const Role role : RolesOf(table)) {
    if (columns[role] || choices[role]) continue;
    for (std::size_t column = 0; column < header.size(); ++column) {
      if (IsTaken(columns, column) || !Resembles(header[column], rows, column, role)) continue;
      notes.push_back(absl::StrCat("the column ", Quoted(header[column]),
                                   " is ignored; if it is the ", NameOf(role), ", pass ",
                                   FlagFor(table, role), "=NAME"));
      break;
    }
  }
  return notes;
}

}  // namespace potluck
