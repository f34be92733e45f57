#include "storage/tables/column_choices.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

struct Target {
  Table table;
  Role role;
};

// Reads "user" or "friends.user".
std::optional<Target> FindTarget(const std::string& text) {
  for (const Match least : {Match::kDocumented, Match::kUsual}) {
    for (const Table table : kTables) {
      const std::size_t dot = text.find('.');
      const bool qualified = dot != std::string::npos;
      if (qualified && MatchOf(NameKey(text.substr(0, dot)), table) < Match::kUsual) continue;
      const std::string key = NameKey(qualified ? text.substr(dot) : text);
      for (const Role role : RolesOf(table)) {
        if (MatchOf(key, table, role) >= least) return Target{table, role};
      }
    }
  }
  return std::nullopt;
}

ColumnChoice ChoiceOf(std::string_view name) {
  ColumnChoice choice{.name = std::string(Trimmed(name))};
  std::size_t number = 0;
  if (absl::SimpleAtoi(choice.name, &number) && number > 0) choice.position = number - 1;
  return choice;
}

}  // namespace

absl::StatusOr<ColumnChoices> ChoicesFor(Table table, std::span<const std::string> lists) {
  ColumnChoices choices;
  for (const std::string& list : lists) {
    const std::vector<std::string> entries = absl::StrSplit(list, ',');
    for (std::size_t index = 0; index < entries.size(); ++index) {
      const std::string& entry = entries[index];
      if (NameKey(entry).empty()) continue;
      const std::size_t equals = entry.find('=');
      const std::string left = entry.substr(0, equals);
      const std::optional<Target> target = FindTarget(left);
      if (!target) {
        return absl::InvalidArgumentError(absl::StrCat(
            "--columns: ", Quoted(left),
            " is not a role; write the role first, as in user=Customer,item=2,items.title=Name"));
      }
      ColumnChoice choice = ChoiceOf(equals == std::string::npos ? absl::StrCat(index + 1)
                                                                 : entry.substr(equals + 1));
      choice.binding = target->table == table;
      const bool carries_over = !choice.position && !left.contains('.') &&
                                std::ranges::count(RolesOf(table), target->role) > 0;
      if (choice.binding || (carries_over && !choices[target->role])) {
        choices[target->role] = std::move(choice);
      }
    }
  }
  return choices;
}

}  // namespace potluck
