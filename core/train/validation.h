// The events that training holds out to make its choices, and the data that is left.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/data/split.h"
#include "core/data/training_set.h"
#include "core/eval/test_case.h"

namespace potluck {

// Fewer held-out events than this tell nothing apart.
inline constexpr std::size_t kFewestEvents = 50;

// More cases than this would cost time and change no choice.
inline constexpr std::size_t kMostCases = 4'000;

struct Validation {
  TrainingSet train;  // Without the interactions table: its histories have the same rows.
  HeldOut held_out;
  TestSet liked;                 // The held-out events by id, less ratings below the top quarter.
  std::vector<TestCase> groups;  // Real groups or, if they are too few, random ones.
  bool real_groups = false;
  Time cut = kNoTime;  // From which events were held out; kNoTime for a random split.
};

// Splits as suits the data. Returns nothing if it is too thin.
std::optional<Validation> HoldOut(const TrainingSet& data, std::uint64_t seed);

// Makes a validation of any split of `data`, however thin.
Validation ValidationOf(const TrainingSet& data, Split split, std::uint64_t seed);

}  // namespace potluck
