// Joins the five tables into one data set.

#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "storage/tables/read_dataset.h"
#include "storage/tables/table_files.h"

namespace potluck {

// The ids in the `negatives` column, by the position of their event.
using Negatives = absl::flat_hash_map<std::size_t, std::vector<std::string>>;

struct Assembly {
  Tables tables;  // With the events of the future, and perhaps with no events at all.
  Negatives interaction_negatives;
  Negatives outing_negatives;
};

// Reads all of `files`, and checks that their ids match.
absl::StatusOr<Assembly> Assemble(const TableFiles& files, const TableOptions& options);

}  // namespace potluck
