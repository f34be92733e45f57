#include "server/waiting_room.h"

#include <algorithm>
#include <utility>

namespace potluck {

std::vector<Job*> WaitingRoom::Add(Waiting call) {
  const auto [entry, is_new] = lines_.try_emplace(call.caller);
  Line& line = entry->second;
  if (is_new) {
    line.served = fair_share_;
    line.ticket = ++tickets_;
  }
  ++calls_;
  bytes_ += call.bytes;
  line.bytes += call.bytes;
  line.calls.push_back(std::move(call));

  std::vector<Job*> turned_away;
  while (calls_ > most_calls_ || bytes_ > most_bytes_) {
    const auto longest = std::ranges::max_element(lines_, {}, [&](const auto& named) {
      const Line& one = named.second;
      return std::pair(bytes_ > most_bytes_ ? one.bytes : one.calls.size(), one.ticket);
    });
    turned_away.push_back(Remove(longest, /*newest=*/true).job);
  }
  return turned_away;
}

Waiting WaitingRoom::Take() {
  const auto need_of = [](const auto& named) {
    return std::pair(named.second.served, named.second.ticket);
  };
  return Remove(std::ranges::min_element(lines_, {}, need_of), /*newest=*/false);
}

void WaitingRoom::Charge(const std::string& caller, double seconds) {
  const auto line = lines_.find(caller);
  if (line != lines_.end()) line->second.served += seconds;
  const std::size_t callers = lines_.size() + (line == lines_.end() ? 1 : 0);
  fair_share_ += seconds / static_cast<double>(callers);
  // Time that went unused is not saved up, and use of idle workers is not held against anyone.
  if (callers == 1 && line != lines_.end()) line->second.served = fair_share_;
}

Waiting WaitingRoom::Remove(Lines::iterator line, bool newest) {
  std::deque<Waiting>& calls = line->second.calls;
  Waiting call = std::move(newest ? calls.back() : calls.front());
  calls.erase(newest ? calls.end() - 1 : calls.begin());
  --calls_;
  bytes_ -= call.bytes;
  line->second.bytes -= call.bytes;
  if (calls.empty()) lines_.erase(line);
  return call;
}

}  // namespace potluck
