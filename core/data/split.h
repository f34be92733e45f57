// Ways to hold events out, so that nothing of a held-out event stays in the training data.

#pragma once

#include <cstdint>

#include "core/data/dataset.h"
#include "core/data/test_event.h"
#include "core/data/training_set.h"

namespace potluck {

// Both halves keep the indexes and the order of the canonical data that they came from. A held-out
// outing takes with it the rows in which its members record the same visit.
struct Split {
  Dataset train;
  HeldOut held_out;
  Time cut = kNoTime;  // From which events were held out; kNoTime for a random split.
};

// The moment from which the newest `share` of the dated outings lie or, where outings are too few
// to measure anything, of all dated events. kNoTime if that leaves nothing dated to train on.
Time TimeCut(const Dataset& data, double share);

// Holds out the events of every table from `cut` on. Undated events stay.
Split SplitAtTime(const Dataset& data, Time cut);

// Holds out each outing, and each own visit that is not also an outing, with probability `share`.
Split SplitAtRandom(const Dataset& data, double share, std::uint64_t seed);

// Holds out the newest `share`, as serving will meet them. Splits at random instead if the data has
// no times, or if the newest events are mostly by newcomers, as when people rate in one sitting.
Split SplitAsSuits(const Dataset& data, double share, std::uint64_t seed);

// Drops the held-out events in which nobody has an event left to train on.
void DropNewcomers(Split& split);

// The held-out events by id.
TestSet ToTestSet(const Dataset& data, const HeldOut& held_out);

}  // namespace potluck
