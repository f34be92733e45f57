// What a cell means, whatever the machine's locale. A parser returns nothing for a bad value.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace potluck {

// Whether an optional cell holds no value: it is empty, or NULL, NA or the like.
bool IsMissing(std::string_view cell);

// A finite number, with a decimal point or comma and perhaps an exponent. Thousands may be set
// apart wherever that cannot be a decimal mark: 1 234, 1,234.5 and 1.234.567.
std::optional<double> ParseNumber(std::string_view cell);

// true, yes, 1 and the like.
std::optional<bool> ParseBoolean(std::string_view cell);

// A number within a million of zero, "4 stars", a row of stars, or a thumb: up is 1 and down is 0.
std::optional<float> ParseRating(std::string_view cell);

// A whole number from 0, whose thousands may be set apart by `thousands_mark`.
std::optional<std::uint32_t> ParseCount(std::string_view cell, char thousands_mark);

// Appends the non-empty entries of `{a,b}` or `["a","b"]`, or else of a list that is joined by the
// first of `marks` to occur in it.
void AppendList(std::string_view cell, std::string_view marks,
                std::vector<std::string_view>& entries);

// A cell that shows a column of supposed user ids to hold lists of them, if there is one.
// "auth0|17" is a single id: "a|b" is a list only if a or b also turns up in another position.
std::optional<std::string_view> FindListOfIds(std::span<const std::string_view> cells);

}  // namespace potluck
