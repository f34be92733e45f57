#include "storage/tables/id_checks.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "storage/tables/text.h"
#include "storage/tables/values.h"

namespace potluck {
namespace {

// The spelling that all lookalikes share.
std::string PlainForm(std::string_view typed) {
  std::string folded = Folded(typed);
  if (folded.ends_with('.')) folded.pop_back();
  if (folded.contains("e+")) {  // R writes the id 100000 as 1e+05.
    const double number = ParseNumber(folded).value_or(-1);
    if (number >= 0 && number < 1e15 && number == std::floor(number)) {
      return absl::StrCat(static_cast<std::int64_t>(number));
    }
  }
  const std::string_view id = folded;
  const std::size_t digits = std::ranges::find_if_not(id, IsDigit) - id.begin();
  const std::string_view rest = id.substr(digits);
  const bool whole = rest.empty() || (rest.starts_with(".0") &&
                                      rest.find_first_not_of('0', 1) == std::string_view::npos);
  if (digits == 0 || !whole) return folded;
  const std::size_t zeros = std::min(id.find_first_not_of('0'), digits - 1);
  return std::string(id.substr(zeros, digits - zeros));
}

void Count(std::optional<Lookalikes>& found, std::string_view first, std::string_view second) {
  if (!found) found = {.first = first, .second = second};
  ++found->count;
}

// Most ids are their own plain form, so only the others are kept in a table.
std::optional<Lookalikes> FindLookalikesAmong(Ids ids) {
  std::optional<Lookalikes> found;
  absl::flat_hash_map<std::string, std::string_view> unusual;
  for (const std::string_view id : ids) {
    std::string plain = PlainForm(id);
    if (plain == id) continue;
    const auto [entry, added] = unusual.try_emplace(std::move(plain), id);
    if (!added) Count(found, entry->second, id);
  }
  if (unusual.empty()) return found;
  for (const std::string_view id : ids) {
    const auto entry = unusual.find(absl::string_view(id.data(), id.size()));
    if (entry != unusual.end()) Count(found, id, entry->second);
  }
  return found;
}

// What a spreadsheet makes of a long number: 1.23457E+15.
bool IsRounded(std::string_view id) {
  return id.size() > 4 && id[1] == '.' && id.contains('+') && ParseNumber(id);
}

bool IsPlaceholder(std::string_view id) {
  return !IsDigit(id.front()) &&
         IsOneOf(id, "null nan none undefined unknown anonymous total #n/a #ref! #value!");
}

bool HasControlCharacter(std::string_view id) {
  return std::ranges::any_of(id, absl::ascii_iscntrl);
}

}  // namespace

std::optional<Lookalikes> FindLookalikes(Ids known, Ids added) {
  if (added.empty()) return std::nullopt;
  absl::flat_hash_map<std::string, std::string_view> by_plain_form;
  for (const std::string_view id : added) by_plain_form.try_emplace(PlainForm(id), id);
  std::optional<Lookalikes> found;
  for (const std::string_view id : known) {
    const auto entry = by_plain_form.find(PlainForm(id));
    if (entry != by_plain_form.end()) Count(found, id, entry->second);
  }
  return found;
}

std::vector<std::string> NotesOnIds(Ids ids, const std::string& kind) {
  std::vector<std::string> notes;
  if (const std::optional<Lookalikes> found = FindLookalikesAmong(ids)) {
    notes.push_back(
        absl::StrCat(Quoted(found->first), " and ", Quoted(found->second), " are different ", kind,
                     "s, though they differ only in number format, letter case or the like (",
                     Counted(found->count, "such pair"), ")"));
  }
  const auto note = [&](bool (*is_odd)(std::string_view), const char* remark) {
    const auto odd = std::ranges::find_if(ids, is_odd);
    if (odd != ids.end()) notes.push_back(absl::StrCat("the ", kind, " ", Quoted(*odd), remark));
  };
  note(IsRounded, " looks like a long id that a spreadsheet rounded; export ids as text");
  note(IsPlaceholder, " is read as an id like any other; remove its rows if it is none");
  note(HasControlCharacter, " holds a line break or control character; look for a stray quote");
  return notes;
}

}  // namespace potluck
