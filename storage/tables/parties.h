// Turns the rows of a bookings export into outings.

#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/data/dataset.h"

namespace potluck {

// Says that a row of the interactions belongs to a booking.
struct BookedRow {
  std::size_t booking = 0;
  std::size_t row = 0;
};

// Adds an outing for each booking and item that two or more people share, and gives their rows its
// time, the earliest among them. A booking under which someone came on several days is a standing
// one, and has an outing for each day. Returns one row for each outing added.
std::vector<std::size_t> AddParties(std::vector<BookedRow> booked, Dataset& data);

}  // namespace potluck
