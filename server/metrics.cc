#include "server/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <array>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/data/ids.h"

namespace potluck {
namespace {

using Buckets = prometheus::Histogram::BucketBoundaries;

constexpr std::size_t kCodeCount = Ordinal(absl::StatusCode::kUnauthenticated) + 1;

Buckets SecondsBuckets() {
  return {25e-6, 50e-6, 1e-4, 2.5e-4, 5e-4, 1e-3, 2.5e-3, 5e-3, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5};
}

Buckets GroupSizeBuckets() { return {1, 2, 3, 4, 6, 10, 20, 50, 200, 1000}; }

template <typename Builder>
auto& Family(Builder builder, const char* name, const char* help, prometheus::Registry& registry) {
  return builder.Name(name).Help(help).Register(registry);
}

struct MethodSeries {
  std::array<prometheus::Counter*, kCodeCount> calls{};
  prometheus::Histogram* duration = nullptr;
  prometheus::Histogram* wait = nullptr;
};

using SeriesByMethod = absl::flat_hash_map<const ApiMethod*, MethodSeries>;

SeriesByMethod AddMethods(prometheus::Registry& registry) {
  auto& calls = Family(prometheus::BuildCounter(), "potluck_calls_total",
                       "Calls answered, by method and gRPC status code.", registry);
  auto& durations = Family(prometheus::BuildHistogram(), "potluck_call_duration_seconds",
                           "Time from a worker taking a call to its reply being ready.", registry);
  auto& waits = Family(prometheus::BuildHistogram(), "potluck_call_wait_seconds",
                       "Time from a call's arrival to a worker taking it.", registry);
  SeriesByMethod methods;
  for (const ApiMethod* declared : ApiMethods()) {
    const std::string& method = declared->name();
    MethodSeries& series = methods[declared];
    series.wait = &waits.Add({{"method", method}}, SecondsBuckets());
    series.duration = &durations.Add({{"method", method}}, SecondsBuckets());
    for (std::size_t code = 0; code < kCodeCount; ++code) {
      const std::string name = absl::StatusCodeToString(static_cast<absl::StatusCode>(code));
      series.calls[code] = &calls.Add({{"method", method}, {"code", name}});
    }
  }
  return methods;
}

}  // namespace

// Every series exists from the start: looking one up takes a lock, and rate() misses the first
// event of a series that appears with it.
struct Metrics::Series {
  prometheus::Registry registry;
  SeriesByMethod methods = AddMethods(registry);
  prometheus::Histogram& group_size =
      Family(prometheus::BuildHistogram(), "potluck_group_size",
             "Distinct members and guests of the groups answered, known or not.", registry)
          .Add({}, GroupSizeBuckets());
  prometheus::Counter& fallbacks =
      Family(prometheus::BuildCounter(), "potluck_fallbacks_total",
             "Groups with no known member, who got the popular items.", registry)
          .Add({});
  prometheus::Counter& unknown_members =
      Family(prometheus::BuildCounter(), "potluck_unknown_members_total",
             "Members and guests left out because nothing is known of them.", registry)
          .Add({});
};

Metrics::Metrics() : series_(std::make_unique<Series>()) {}

Metrics::~Metrics() = default;

void Metrics::CountCall(const ApiMethod& method, absl::StatusCode code,
                        std::chrono::duration<double> waited,
                        std::chrono::duration<double> worked) {
  const MethodSeries& series = series_->methods.at(&method);
  series.calls[Ordinal(code)]->Increment();
  series.wait->Observe(waited.count());
  series.duration->Observe(worked.count());
}

void Metrics::CountGroup(std::size_t size, std::size_t unknown) {
  series_->group_size.Observe(static_cast<double>(size));
  series_->unknown_members.Increment(static_cast<double>(unknown));
  if (unknown == size) series_->fallbacks.Increment();
}

Metrics::Totals Metrics::totals() const {
  Totals totals;
  for (const auto& [method, series] : series_->methods) {
    for (std::size_t code = 0; code < kCodeCount; ++code) {
      (code == 0 ? totals.answered : totals.failed) +=
          static_cast<std::uint64_t>(series.calls[code]->Value());
    }
  }
  return totals;
}

std::string Metrics::Scrape(const std::vector<prometheus::MetricFamily>& more) {
  const prometheus::TextSerializer text;
  return text.Serialize(series_->registry.Collect()) + text.Serialize(more);
}

}  // namespace potluck
