// A made-up town, for demonstrations, tests and benchmarks.
//
// Places belong to a kind, such as ramen or karaoke, and a few of each kind draw most visits.
// People have two favourite kinds and one that they dislike, live in circles of friends with a
// taste in common, and return to places that they know. On an outing one member chooses, and some
// people get to choose far more often than others.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/data/dataset.h"

namespace potluck {

struct SampleOptions {
  std::size_t users = 300;             // At least 2.
  std::size_t items = 200;             // At least 1.
  std::optional<std::size_t> visits;   // People's own rows; unset: 30 for each user.
  std::optional<std::size_t> outings;  // Unset: one for every 4 visits.
  std::uint64_t seed = 1;
};

// The same options always give the same town. Its events fall in 2023 and 2024.
Dataset GenerateSample(const SampleOptions& options);

// What the generator knows about a person, and a model has to find out.
struct Resident {
  std::string id;
  std::vector<std::string> favourite_tags;  // The stronger first.
  bool leads = false;                       // Has more say than others.
};

// Up to four friends who go out together in GenerateSample(options); the first of them leads.
std::vector<Resident> SampleFriends(const SampleOptions& options);

}  // namespace potluck
