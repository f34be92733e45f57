// Lines that programs and people draw around a table, and that hold none of its data.

#pragma once

#include <span>
#include <string_view>

namespace potluck {

// Whether `text` is only rules such as "----+----", Markdown's code fences, separators and spaces.
bool IsDecoration(std::string_view text);

// Whether a table's last row sums it up: "(4 rows)" from a database's shell, or a row of totals.
bool IsFooter(std::span<const std::string_view> fields);

}  // namespace potluck
