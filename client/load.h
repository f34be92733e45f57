// Puts a server under load, and measures how it answers.

#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "client/client.h"

namespace potluck {

using Seconds = std::chrono::duration<double>;

struct LoadOptions {
  Seconds duration{10};
  // Calls a second, evenly spaced whether or not the server keeps up. Unset: as many as it can
  // answer, `in_flight` at a time.
  std::optional<double> rate;
  std::size_t in_flight = 32;
};

struct LoadResult {
  Seconds elapsed{};  // Until the last answer.
  // Of the calls that succeeded, in seconds and sorted. Each counts from the moment that the call
  // was due, so a stall shows in every call that it held up.
  std::vector<float> latencies;
  std::map<absl::StatusCode, std::size_t> failures;
  std::size_t unsent = 0;  // Calls that were due, but that the run fell too far behind to make.

  // The least latency that `share` of the calls did not exceed; 0 without any.
  Seconds Percentile(double share) const;
};

// Runs on the calling thread, which it keeps busy at rates above a few hundred a second. Returns
// within the duration plus the client's timeout.
LoadResult GenerateLoad(const std::string& address, const ClientOptions& client,
                        const LoadOptions& options,
                        const std::function<const v1::RecommendForGroupRequest&()>& next_request);

}  // namespace potluck
