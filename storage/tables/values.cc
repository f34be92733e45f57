#include "storage/tables/values.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

// Most numbers are a few digits with at most one mark, which a division gives exactly.
std::optional<double> ParseShortDecimal(std::string_view cell) {
  constexpr std::size_t kExactDigits = 15;
  if (cell.empty() || cell.size() > kExactDigits || !IsDigit(cell.front())) return std::nullopt;
  std::int64_t digits = 0;
  std::int64_t divisor = 0;
  for (const char byte : cell) {
    if (IsDigit(byte)) {
      digits = digits * 10 + (byte - '0');
      divisor *= 10;
    } else if (divisor == 0 && (byte == '.' || byte == ',')) {
      divisor = 1;
    } else {
      return std::nullopt;
    }
  }
  const auto value = static_cast<double>(digits);
  return divisor == 0 ? value : value / static_cast<double>(divisor);
}

// `cell` without `mark`, if that sets apart its thousands.
std::optional<std::string> Ungrouped(std::string_view cell, std::string_view mark) {
  const auto take_digits = [&cell] {
    const std::string_view digits(cell.begin(), std::ranges::find_if_not(cell, IsDigit));
    cell.remove_prefix(digits.size());
    return digits;
  };
  std::string plain(take_digits());
  if (plain.empty() || plain.size() > 3 || plain.front() == '0' || !cell.starts_with(mark)) {
    return std::nullopt;
  }
  while (cell.starts_with(mark)) {
    cell.remove_prefix(mark.size());
    const std::string_view group = take_digits();
    if (group.size() != 3) return std::nullopt;
    plain += group;
  }
  return plain.append(cell);
}

std::optional<double> ParseUngrouped(std::string text) {
  std::ranges::replace(text, ',', '.');
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) {
    return std::nullopt;
  }
  return value;
}

// "4 stars" or "★★★½☆".
std::optional<double> ParseStars(std::string_view cell) {
  if (const std::size_t space = cell.find(' '); space != std::string_view::npos) {
    if (IsOneOf(cell.substr(space + 1), "star stars")) return ParseNumber(cell.substr(0, space));
  }
  double stars = 0;
  using Symbol = std::pair<std::string_view, double>;
  for (const auto& [symbol, worth] : {Symbol{"★", 1}, {"⭐", 1}, {"½", 0.5}, {"☆", 0}}) {
    for (; cell.starts_with(symbol); cell.remove_prefix(symbol.size())) stars += worth;
  }
  return cell.empty() ? std::optional(stars) : std::nullopt;
}

bool IsBracketed(std::string_view cell) {
  return (cell.starts_with('{') && cell.ends_with('}')) ||
         (cell.starts_with('[') && cell.ends_with(']'));
}

// Appends the entries between the brackets of an array, where quotes protect commas.
void AppendArray(std::string_view rest, std::vector<std::string_view>& entries) {
  while (!(rest = Trimmed(rest)).empty()) {
    const bool quoted = rest.front() == '"' || rest.front() == '\'';
    const std::size_t close = quoted ? rest.find(rest.front(), 1) : std::string_view::npos;
    const bool closed = close != std::string_view::npos;
    const std::size_t end = std::min(rest.find(',', closed ? close : 0), rest.size());
    const std::string_view entry =
        Trimmed(closed ? rest.substr(1, close - 1) : rest.substr(0, end));
    if (!entry.empty() && (closed || !IsOneOf(entry, "null"))) entries.push_back(entry);
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
}

}  // namespace

bool IsMissing(std::string_view cell) {
  return cell.empty() ||
         (!IsDigit(cell.front()) && IsOneOf(cell, "null \\N na n/a nan nat none nil <na> -"));
}

std::optional<double> ParseNumber(std::string_view cell) {
  if (const std::optional<double> value = ParseShortDecimal(cell)) return value;
  if (cell.starts_with('+')) cell.remove_prefix(1);
  if (const std::optional<double> value = ParseUngrouped(std::string(cell))) return value;
  for (const std::string_view mark : {",", ".", " ", "'", "\u00a0", "\u202f"}) {
    if (std::optional<std::string> plain = Ungrouped(cell, mark)) {
      return ParseUngrouped(*std::move(plain));
    }
  }
  return std::nullopt;
}

std::optional<bool> ParseBoolean(std::string_view cell) {
  if (IsOneOf(cell, "true t yes y wahr vrai available active") || ParseNumber(cell) == 1)
    return true;
  if (IsOneOf(cell, "false f no n falsch faux unavailable inactive") || ParseNumber(cell) == 0)
    return false;
  return std::nullopt;
}

std::optional<float> ParseRating(std::string_view cell) {
  if (cell.empty()) return std::nullopt;
  std::optional<double> number = ParseNumber(cell);
  if (!number) number = ParseStars(cell);
  if (number) {
    return std::abs(*number) <= 1e6 ? std::optional(static_cast<float>(*number)) : std::nullopt;
  }
  std::string word(cell);
  std::erase_if(word, [](char byte) { return byte == ' ' || byte == '_' || byte == '-'; });
  // An emoji may be followed by a skin tone.
  if (IsOneOf(word, "up thumbsup thumbup like liked") || word.starts_with("👍")) return 1;
  if (IsOneOf(word, "down thumbsdown thumbdown dislike disliked") || word.starts_with("👎")) {
    return 0;
  }
  return ParseBoolean(cell);
}

std::optional<std::uint32_t> ParseCount(std::string_view cell, char thousands_mark) {
  const std::optional<std::string> plain = Ungrouped(cell, {&thousands_mark, 1});
  const std::optional<double> number = ParseNumber(plain ? *plain : cell);
  if (!number || *number < 0 || *number > std::numeric_limits<std::uint32_t>::max() ||
      *number != std::floor(*number)) {
    return std::nullopt;
  }
  return static_cast<std::uint32_t>(*number);
}

void AppendList(std::string_view cell, std::string_view marks,
                std::vector<std::string_view>& entries) {
  if (IsBracketed(cell)) return AppendArray(cell.substr(1, cell.size() - 2), entries);
  const std::size_t found = marks.find_first_of(cell);
  const char mark = marks[found == std::string_view::npos ? 0 : found];
  while (!cell.empty()) {
    const std::size_t end = std::min(cell.find(mark), cell.size());
    if (const std::string_view entry = Trimmed(cell.substr(0, end)); !entry.empty()) {
      entries.push_back(entry);
    }
    cell.remove_prefix(std::min(end + 1, cell.size()));
  }
}

std::optional<std::string_view> FindListOfIds(std::span<const std::string_view> cells) {
  struct Use {
    std::size_t position;
    std::string_view cell;
  };
  absl::flat_hash_map<std::string_view, Use> uses;
  std::vector<std::string_view> entries;
  for (const std::string_view cell : cells) {
    if (!IsBracketed(cell) && cell.find_first_of("|;") == std::string_view::npos) continue;
    entries.clear();
    AppendList(cell, "|;", entries);
    if (entries.size() < 2) continue;
    if (IsBracketed(cell)) return cell;
    for (std::size_t position = 0; position < entries.size(); ++position) {
      const Use& first = uses.try_emplace(entries[position], Use{position, cell}).first->second;
      if (first.position != position) return cell;
    }
  }
  for (const std::string_view cell : cells) {
    if (const auto use = uses.find(cell); use != uses.end()) return use->second.cell;
  }
  return std::nullopt;
}

}  // namespace potluck
