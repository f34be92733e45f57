// Series whose values are read at each scrape, rather than counted as things happen.

#pragma once

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/registry.h>

#include <vector>

namespace potluck {

class Readings {
 public:
  template <typename Number>
  void Gauge(const char* name, const char* help, Number value,
             const prometheus::Labels& labels = {}) {
    auto& family = prometheus::BuildGauge().Name(name).Help(help).Register(registry_);
    family.Add(labels).Set(static_cast<double>(value));
  }

  template <typename Number>
  void Counter(const char* name, const char* help, Number value,
               const prometheus::Labels& labels = {}) {
    auto& family = prometheus::BuildCounter().Name(name).Help(help).Register(registry_);
    family.Add(labels).Increment(static_cast<double>(value));
  }

  std::vector<prometheus::MetricFamily> Collect() const { return registry_.Collect(); }

 private:
  prometheus::Registry registry_;
};

}  // namespace potluck
