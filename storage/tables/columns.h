// Which column plays which role.

#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "storage/tables/column_choices.h"
#include "storage/tables/schema.h"

namespace potluck {

using Cells = std::vector<std::string>;

// Positions from 0.
using Columns = ByRole<std::optional<std::size_t>>;

// How surely a header's `cell` names any of the table's roles. A chosen name is beyond doubt.
Match BestMatchOf(const std::string& cell, Table table, const ColumnChoices& choices);

// Assigns the roles by the names in `header`. `rows` are the first rows below it.
absl::StatusOr<Columns> ColumnsByName(const Cells& header, std::span<const Cells> rows, Table table,
                                      const ColumnChoices& choices);

// Assigns the roles in a file without a header: as chosen, or else the required ones in their
// usual order and the rest by their values, if those leave no doubt. Requires a row.
absl::StatusOr<Columns> ColumnsByPosition(std::span<const Cells> rows, Table table,
                                          const ColumnChoices& choices);

// Whether the first of `rows` is a header after all, in names that are not known.
bool StartsWithUnknownHeader(std::span<const Cells> rows, Table table,
                             const ColumnChoices& choices);

// Notes on ignored columns that look as if they held what `columns` lacks.
std::vector<std::string> NotesOnIgnored(const Cells& header, std::span<const Cells> rows,
                                        Table table, const ColumnChoices& choices,
                                        const Columns& columns);

}  // namespace potluck
