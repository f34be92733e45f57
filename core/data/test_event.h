// A held-out event as an outside caller knows it: by ids, which a model may never have seen.

#pragma once

#include <string>
#include <vector>

#include "core/data/dataset.h"

namespace potluck {

struct TestEvent {
  std::vector<std::string> member_ids;  // Sorted and distinct; one id for a user's own row.
  std::string item_id;
  Time time = kNoTime;
  float rating = kNoRating;
  std::vector<std::string> negative_ids;  // If any, the item is ranked against these alone.
};

// What a model is tested on.
struct TestSet {
  std::vector<TestEvent> interactions;
  std::vector<TestEvent> outings;
};

}  // namespace potluck
