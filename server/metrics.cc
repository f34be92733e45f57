#include "server/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <array>
#include <ctime>
#include <vector>

#include "core/data/ids.h"

namespace potluck {
namespace {

using Buckets = prometheus::Histogram::BucketBoundaries;

constexpr std::array kMethodNames = {"RecommendForGroup"};  // By Method.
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
};

std::vector<MethodSeries> AddMethods(prometheus::Registry& registry) {
  auto& calls = Family(prometheus::BuildCounter(), "potluck_calls_total",
                       "Calls answered, by method and gRPC status code.", registry);
  auto& durations = Family(prometheus::BuildHistogram(), "potluck_call_duration_seconds",
                           "Time from a worker taking a call to its reply being ready.", registry);
  std::vector<MethodSeries> methods;
  for (const char* method : kMethodNames) {
    MethodSeries& series = methods.emplace_back();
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
  std::vector<MethodSeries> methods = AddMethods(registry);
  prometheus::Histogram& group_size =
      Family(prometheus::BuildHistogram(), "potluck_group_size",
             "Distinct members and guests of the groups answered, known or not.", registry)
          .Add({}, GroupSizeBuckets());
  prometheus::Counter& unknown_members =
      Family(prometheus::BuildCounter(), "potluck_unknown_members_total",
             "Members and guests left out because nothing is known of them.", registry)
          .Add({});
  prometheus::Gauge& model_version = Family(prometheus::BuildGauge(), "potluck_model_version",
                                            "The number of the version being served.", registry)
                                         .Add({});
  prometheus::Gauge& model_age = Family(prometheus::BuildGauge(), "potluck_model_age_seconds",
                                        "Time since that version was published.", registry)
                                     .Add({});
};

Metrics::Metrics(const ServedModel& model) : model_(model), series_(std::make_unique<Series>()) {}

Metrics::~Metrics() = default;

void Metrics::CountCall(Method method, absl::StatusCode code,
                        std::chrono::duration<double> duration) {
  const MethodSeries& series = series_->methods[Ordinal(method)];
  series.calls[Ordinal(code)]->Increment();
  series.duration->Observe(duration.count());
}

void Metrics::CountGroup(std::size_t size, std::size_t unknown) {
  series_->group_size.Observe(static_cast<double>(size));
  series_->unknown_members.Increment(static_cast<double>(unknown));
}

std::string Metrics::Scrape() {
  const ServedModel::Handle served = model_.Current();
  series_->model_version.Set(static_cast<double>(served->model.version));
  series_->model_age.Set(static_cast<double>(std::time(nullptr) - served->creation_time));
  return prometheus::TextSerializer().Serialize(series_->registry.Collect());
}

}  // namespace potluck
