// The figures that `potluck check` reports.

#pragma once

#include "potluck/cli/check.pb.h"
#include "storage/tables/read_dataset.h"

namespace potluck {

// Counts as Canonical would leave the data, without the time and memory that sorting it takes.
cli::CheckReport ReportOn(const Tables& tables);

}  // namespace potluck
