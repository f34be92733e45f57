// Durable events a second, and what a request costs as the log grows.
// Usage: events_bench ADDRESS COUNT..., where the server's store may be filled.
// For each COUNT, it records that many more events and then times requests.

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <future>
#include <iostream>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/client.h"
#include "core/data/random.h"
#include "core/data/status.h"
#include "potluck/v1/admin.pb.h"

namespace potluck {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t kBatch = 100;
constexpr std::size_t kWriters = 4;
constexpr std::size_t kUsers = 500'000;
// Requests are for users of their own, whose events are as many in every step.
constexpr std::size_t kGroups = 400;
constexpr std::size_t kGroupSize = 5;
constexpr std::size_t kEventsPerMember = kBatch / kGroupSize;

double SecondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// Differs between runs, so that a run can add to the events of another.
const std::uint64_t kRun = std::random_device()();

std::string MemberId(std::size_t step, std::size_t group, std::size_t member) {
  return absl::StrCat("member-", kRun, "-", step, "-", group, "-", member);
}

class Bench {
 public:
  Bench(const Client& client, const v1::RecommendForGroupResponse& popular)
      : client_(client), popular_(popular) {}

  // Records one batch with random ids and items.
  template <typename UserOf>
  absl::Status Record(Random& random, const UserOf& user_of) const {
    v1::RecordEventsRequest request;
    for (std::size_t index = 0; index < kBatch; ++index) {
      v1::Event& event = *request.add_events();
      event.set_event_id(absl::StrCat(absl::Hex(random.Bits(), absl::kZeroPad16),
                                      absl::Hex(random.Bits(), absl::kZeroPad16)));
      event.add_user_ids(user_of(index));
      const auto item = static_cast<int>(random.Below(popular_.items_size()));
      event.set_item_id(popular_.items(item).item_id());
    }
    POTLUCK_ASSIGN_OR_RETURN(const auto reply, client_.RecordEvents(request));
    const auto applied =
        std::ranges::count(reply.verdicts(), v1::OUTCOME_APPLIED, &v1::Verdict::outcome);
    return applied == kBatch ? absl::OkStatus() : absl::InternalError("an event was not applied");
  }

  absl::Status Fill(std::size_t step, std::size_t events) const {
    std::vector<std::future<absl::Status>> writers;
    writers.reserve(kWriters);
    for (std::size_t writer = 0; writer < kWriters; ++writer) {
      writers.push_back(std::async(std::launch::async, [=, this] {
        Random random(kRun + step + 1, writer);
        const auto anyone = [&](std::size_t) {
          return absl::StrCat("user-", random.Below(kUsers));
        };
        for (std::size_t batch = writer; batch < events / kBatch; batch += kWriters) {
          POTLUCK_RETURN_IF_ERROR(Record(random, anyone));
        }
        return absl::OkStatus();
      }));
    }
    for (auto& writer : writers) POTLUCK_RETURN_IF_ERROR(writer.get());
    return absl::OkStatus();
  }

  // Asks once for each of the step's groups.
  absl::StatusOr<double> MedianMicroseconds(std::size_t step) const {
    std::vector<double> times;
    for (std::size_t group = 0; group < kGroups; ++group) {
      v1::RecommendForGroupRequest request;
      for (std::size_t member = 0; member < kGroupSize; ++member) {
        request.add_member_ids(MemberId(step, group, member));
      }
      const Clock::time_point start = Clock::now();
      POTLUCK_RETURN_IF_ERROR(client_.RecommendForGroup(request).status());
      times.push_back(1e6 * SecondsSince(start));
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
  }

 private:
  const Client& client_;
  const v1::RecommendForGroupResponse& popular_;
};

absl::Status Run(const char* address, std::span<char* const> counts) {
  const Client client(address, {.timeout = std::chrono::minutes(1)});
  v1::RecommendForGroupRequest anyone;
  anyone.add_member_ids("nobody in particular");
  anyone.set_limit(1'000);
  POTLUCK_ASSIGN_OR_RETURN(const auto popular, client.RecommendForGroup(anyone));
  const Bench bench(client, popular);

  Random random(kRun);
  for (std::size_t group = 0; group < counts.size() * kGroups; ++group) {
    POTLUCK_RETURN_IF_ERROR(bench.Record(random, [&](std::size_t index) {
      return MemberId(group / kGroups, group % kGroups, index / kEventsPerMember);
    }));
  }
  POTLUCK_ASSIGN_OR_RETURN(const auto state,
                           client.Call<v1::GetStatusResponse>(v1::GetStatusRequest()));
  std::size_t stored = state.stored_events();
  std::cout << "    before      after   events/s   first request (us)   repeated (us)\n";
  for (std::size_t step = 0; step < counts.size(); ++step) {
    std::size_t events = 0;
    if (!absl::SimpleAtoi(counts[step], &events)) return absl::InvalidArgumentError("bad COUNT");
    const Clock::time_point start = Clock::now();
    POTLUCK_RETURN_IF_ERROR(bench.Fill(step, events));
    const double rate = static_cast<double>(events) / SecondsSince(start);
    POTLUCK_ASSIGN_OR_RETURN(const double first, bench.MedianMicroseconds(step));
    POTLUCK_ASSIGN_OR_RETURN(const double repeated, bench.MedianMicroseconds(step));
    std::cout << absl::StrFormat("%10d %10d %10.0f %20.0f %15.0f\n", stored, stored + events, rate,
                                 first, repeated)
              << std::flush;
    stored += events;
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace potluck

int main(int argc, char** argv) {
  const absl::Status status =
      argc > 2 ? potluck::Run(argv[1], {argv + 2, argv + argc})
               : absl::InvalidArgumentError("usage: events_bench ADDRESS COUNT...");
  if (!status.ok()) std::cerr << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
