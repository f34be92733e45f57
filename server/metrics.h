// What a server tells Prometheus. No series is labelled by user or item.

#pragma once

#include <prometheus/metric_family.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "proto/methods.h"

namespace potluck {

// Safe to call from many threads.
class Metrics {
 public:
  Metrics();
  ~Metrics();

  void CountCall(const ApiMethod& method, absl::StatusCode code,
                 std::chrono::duration<double> waited, std::chrono::duration<double> worked);

  // `size` includes the `unknown` members.
  void CountGroup(std::size_t size, std::size_t unknown);

  struct Totals {
    std::uint64_t answered = 0;
    std::uint64_t failed = 0;
  };
  Totals totals() const;

  // Every series, and then `more`, in Prometheus' text format.
  std::string Scrape(const std::vector<prometheus::MetricFamily>& more = {});

 private:
  struct Series;

  std::unique_ptr<Series> series_;
};

}  // namespace potluck
