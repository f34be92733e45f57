// Calls a second and latency of a running server, for default requests by five random users.
// Usage: serve_bench ADDRESS DATA, where the server was trained on DATA.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <future>
#include <iostream>
#include <vector>

#include "client/client.h"
#include "core/data/random.h"
#include "core/data/status.h"
#include "storage/tables/read_dataset.h"

namespace potluck {
namespace {

using Clock = std::chrono::steady_clock;
using Users = IdTable<UserIndex>;

constexpr int kGroupSize = 5;
constexpr std::chrono::seconds kDuration(3);

// Makes one call after another until `end`, and returns the microseconds of each.
absl::StatusOr<std::vector<double>> CallUntil(Clock::time_point end, const Client& client,
                                              const Users& users, Random random) {
  std::vector<double> latencies;
  while (Clock::now() < end) {
    v1::RecommendForGroupRequest request;
    for (int member = 0; member < kGroupSize; ++member) {
      request.add_member_ids(users[static_cast<UserIndex>(random.Below(users.size()))]);
    }
    const Clock::time_point start = Clock::now();
    POTLUCK_RETURN_IF_ERROR(client.RecommendForGroup(request).status());
    latencies.push_back(std::chrono::duration<double, std::micro>(Clock::now() - start).count());
  }
  return latencies;
}

void Calls(benchmark::State& state, const Client& client, const Users& users) {
  std::vector<double> latencies;
  while (state.KeepRunning()) {
    const Clock::time_point end = Clock::now() + kDuration;
    std::vector<std::future<absl::StatusOr<std::vector<double>>>> callers;
    for (int caller = 0; caller < state.range(0); ++caller) {
      callers.push_back(std::async(std::launch::async, CallUntil, end, std::cref(client),
                                   std::cref(users), Random(state.range(0), caller)));
    }
    for (auto& caller : callers) {
      const auto own = caller.get();
      if (!own.ok()) return state.SkipWithError(own.status().ToString().c_str());
      latencies.insert(latencies.end(), own->begin(), own->end());
    }
  }
  std::ranges::sort(latencies);
  state.counters["calls"] = {static_cast<double>(latencies.size()), benchmark::Counter::kIsRate};
  state.counters["p50_us"] = latencies[latencies.size() / 2];
  state.counters["p99_us"] = latencies[latencies.size() * 99 / 100];
}

absl::Status Run(const char* address, const char* data) {
  POTLUCK_ASSIGN_OR_RETURN(const auto tables, ReadDataset({.data = data}));
  benchmark::RegisterBenchmark("RecommendForGroup", Calls, Client(address), tables.data.users)
      ->ArgName("callers")
      ->Arg(1)
      ->Arg(16)
      ->Iterations(1)
      ->UseRealTime();
  benchmark::RunSpecifiedBenchmarks();
  return absl::OkStatus();
}

}  // namespace
}  // namespace potluck

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  const absl::Status status = argc == 3
                                  ? potluck::Run(argv[1], argv[2])
                                  : absl::InvalidArgumentError("usage: serve_bench ADDRESS DATA");
  if (!status.ok()) std::cerr << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
