// Calls that wait for a worker: whose turn it is, and who is turned away.

#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <string>
#include <vector>

namespace potluck {

class Job;

struct Waiting {
  Job* job = nullptr;
  std::string caller;
  std::size_t bytes = 0;
};

// Callers share the workers' time equally, however many calls each sends and however dear they are.
// Calls must take turns.
class WaitingRoom {
 public:
  WaitingRoom(std::size_t most_calls, std::size_t most_bytes)
      : most_calls_(most_calls), most_bytes_(most_bytes) {}

  // Returns the jobs that had to go to keep within the limits: the newest of whoever has most.
  std::vector<Job*> Add(Waiting call);

  // The oldest call of the caller who has had least. Requires one.
  Waiting Take();

  // Records that a worker spent `seconds` on a call that Take gave.
  void Charge(const std::string& caller, double seconds);

  std::size_t size() const { return calls_; }

 private:
  struct Line {
    std::deque<Waiting> calls;
    std::size_t bytes = 0;
    double served = 0;       // On the scale of `fair_share_`.
    std::size_t ticket = 0;  // Breaks ties, in order of arrival.
  };
  using Lines = std::map<std::string, Line>;

  Waiting Remove(Lines::iterator line, bool newest);

  std::size_t most_calls_;
  std::size_t most_bytes_;
  Lines lines_;  // None is empty.
  std::size_t calls_ = 0;
  std::size_t bytes_ = 0;
  std::size_t tickets_ = 0;
  double fair_share_ = 0;  // The seconds that a caller who was always waiting would have had.
};

}  // namespace potluck
