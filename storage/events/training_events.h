// Brings live data to the tables before training.

#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "core/data/dataset.h"
#include "core/data/live_match.h"
#include "potluck/v1/admin.pb.h"

namespace potluck {

// Takes the deleted users' rows and friendships out of `data`, and them out of its groups. The
// other members of an outing keep their visit. Returns how many users that was.
std::size_t RemoveDeletedUsers(const v1::Overrides& overrides, Dataset& data);

// For tables without outings, to which live ones were added: derives outings from friends' visits,
// as training would have done without those, except where a live outing is the same occasion.
void DeriveOutingsBesideLiveOnes(Dataset& data);

// Adds live events to a data set, so that each counts once whether or not the tables have it.
class TrainingEvents {
 public:
  // Of events. An outing is added if any of its members lacked it.
  struct Counts {
    std::size_t added = 0;
    std::size_t held = 0;       // The tables have them.
    std::size_t retracted = 0;  // Taken out of the tables, if they were there.
  };

  // `data` must outlive this, and need not be canonical.
  explicit TrainingEvents(Dataset& data) : data_(data) {}

  void Add(const v1::LiveEvent& live);

  // Only now do the rows change.
  Counts Merge() &&;

 private:
  struct Attendance {
    UserIndex user{};
    std::size_t event = 0;  // In `events_`.
  };

  struct Event {
    LiveVisit live;
    std::optional<Outing> outing;  // With the item and time of the rows that hold it, if any do.
    bool lacking = false;          // Whether some member's rows lack it.
  };

  void MergeRows();
  void MergeOutings();

  Dataset& data_;
  std::vector<Event> events_;
  std::vector<Attendance> attendances_;
};

}  // namespace potluck
