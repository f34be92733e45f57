// What a server tells Prometheus. No series is labelled by user or item.

#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "server/served_model.h"

namespace potluck {

// The calls that are counted.
enum class Method { kRecommendForGroup };

// Safe to call from many threads.
class Metrics {
 public:
  // `model` must outlive this.
  explicit Metrics(const ServedModel& model);
  ~Metrics();

  void CountCall(Method method, absl::StatusCode code, std::chrono::duration<double> duration);

  // `size` includes the `unknown` members.
  void CountGroup(std::size_t size, std::size_t unknown);

  // Every series, in Prometheus' text format.
  std::string Scrape();

 private:
  struct Series;

  const ServedModel& model_;
  std::unique_ptr<Series> series_;
};

}  // namespace potluck
