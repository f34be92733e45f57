// Some interaction tables are summaries: they list what each user has ever had, once and undated.

#pragma once

#include <cstdint>

#include "core/data/split.h"

namespace potluck {

// A split takes a held-out outing's rows from its members. In a summary that also erases their
// other visits to the item, and the blend would learn that nobody ever returns. So if `data` is a
// summary, this gives the rows back as often as its outings show that people return.
void RestoreSummaryRows(const TrainingSet& data, std::uint64_t seed, Split& split);

}  // namespace potluck
