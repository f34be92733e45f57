// Finds outings in data that records none (Yin et al., section 5.2): friends who visit one item at
// the same time went together.

#pragma once

#include "core/data/dataset.h"
#include "core/data/outing_match.h"

namespace potluck {

// Adds an outing for each set of two or more users who visited an item within kOutingSeconds and
// are connected by friendships among themselves. Requires canonical data without groups, and leaves
// it canonical with the same users, items and interactions.
// An outing has the time of its first visit.
void DeriveOutings(Dataset& data);

}  // namespace potluck
