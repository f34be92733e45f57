// Data in the form that the trainers read.

#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/data/dataset.h"
#include "core/data/history.h"

namespace potluck {

struct RatingScale {
  float lowest = 0;
  float highest = 0;

  // Ratings from here up are positives, unless the user says otherwise.
  float Midpoint() const { return (lowest + highest) / 2; }
};

// The range of the ratings, or nothing if no row has one. Scales start at 1 or lower, so a file
// with only fours and fives is read as 1 to 5.
std::optional<RatingScale> ScaleOf(std::span<const Interaction> interactions);

// An item that a user likes.
struct Like {
  ItemIndex item{};
  float weight = 0;  // Their visits to it, scaled up or down by their rating. Above 0.
};

struct TrainingSet {
  Dataset tables;                               // Canonical.
  std::vector<History> histories;               // By UserIndex, outings included.
  std::vector<std::vector<Like>> likes;         // By UserIndex, sorted by item.
  std::vector<std::vector<UserIndex>> friends;  // By UserIndex, sorted.
  float liked_from = 0;                         // The lowest rating that is a positive.
  std::optional<RatingScale> scale;             // Absent without ratings.
  Time end_time = kNoTime;                      // That of the newest event.
};

// Requires canonical tables, or a subset of their rows.
TrainingSet MakeTrainingSet(Dataset tables, std::optional<float> liked_from = std::nullopt);

// Events kept out of a TrainingSet, under its indexes, to tell a trainer when to stop. They may
// name users and items that have no other events.
struct HeldOut {
  std::vector<Interaction> interactions;
  std::vector<Outing> outings;
};

}  // namespace potluck
