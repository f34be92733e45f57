// Made-up ratings whose structure is known.

#pragma once

#include <cstddef>
#include <string>

#include "core/data/random.h"
#include "core/data/training_set.h"

namespace potluck {

struct PlantedRatings {
  Dataset tables;
  HeldOut held_out;
};

// Users and items are of two kinds. A rating is 3, plus or minus 1 as the kinds match, plus noise
// with a deviation of 0.2. Each user is also half a star kinder in one half of the year, and half a
// star harsher in the other. Half of all pairs are rated, and a tenth of the ratings are held out.
inline PlantedRatings PlantRatings(std::size_t users, std::size_t items) {
  PlantedRatings planted;
  Random random(7);
  for (std::size_t user = 0; user < users; ++user) {
    for (std::size_t item = 0; item < items; ++item) {
      const std::size_t month = random.Below(12);
      const float taste = user % 2 == item % 2 ? 1 : -1;
      const float mood = (month < 6) == (user % 4 < 2) ? 0.5F : -0.5F;
      const Interaction row{.user = planted.tables.users.Intern(std::to_string(user)),
                            .item = planted.tables.catalogue.Intern(std::to_string(item)),
                            .time = static_cast<Time>(19'000 + 30 * month) * kSecondsPerDay,
                            .rating = 3 + taste + mood + 0.2F * random.Normal()};
      const double lot = random.Uniform();
      if (lot < 0.45) planted.tables.interactions.push_back(row);
      if (lot > 0.95) planted.held_out.interactions.push_back(row);
    }
  }
  return planted;
}

}  // namespace potluck
