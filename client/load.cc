#include "client/load.h"

#include <grpcpp/completion_queue.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "client/channel.h"
#include "potluck/v1/recommender.grpc.pb.h"

namespace potluck {
namespace {

using Clock = std::chrono::steady_clock;

// Bounds the memory that a stalled server can cost.
constexpr std::size_t kMostInFlight = 10'000;

// gRPC's waits end up to a millisecond late, so the last stretch before a call is polled.
constexpr Seconds kPolledStretch{0.002};

gpr_timespec After(Seconds wait) {
  const auto micros = std::chrono::duration_cast<std::chrono::microseconds>(wait).count();
  return gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC), gpr_time_from_micros(micros, GPR_TIMESPAN));
}

class Calls {
 public:
  Calls(const std::string& address, const ClientOptions& client)
      : channel_(OpenChannel(address, client)), stub_(channel_), client_(client) {
    channel_->WaitForConnected(After(client_.timeout));
    start_ = Clock::now();
  }

  Seconds Now() const { return Clock::now() - start_; }
  std::size_t in_flight() const { return in_flight_; }

  void Start(const v1::RecommendForGroupRequest& request, Seconds due) {
    auto* call = new Call{.due = due};  // The queue owns it until Collect.
    PrepareCall(client_, call->context);
    stub_.AsyncRecommendForGroup(&call->context, request, &queue_)
        ->Finish(&call->response, &call->status, call);
    ++in_flight_;
  }

  // Notes the end of one call, if any ends within `wait`.
  void Collect(Seconds wait) {
    void* tag = nullptr;
    bool succeeded = false;
    const gpr_timespec deadline = wait.count() > 0 ? After(wait) : gpr_time_0(GPR_CLOCK_MONOTONIC);
    if (queue_.AsyncNext(&tag, &succeeded, deadline) != grpc::CompletionQueue::GOT_EVENT) return;
    const std::unique_ptr<Call> call(static_cast<Call*>(tag));
    --in_flight_;
    if (call->status.ok()) {
      result_.latencies.push_back(static_cast<float>((Now() - call->due).count()));
    } else {
      ++result_.failures[static_cast<absl::StatusCode>(call->status.error_code())];
    }
  }

  LoadResult Finish() && {
    while (in_flight_ > 0) Collect(client_.timeout);
    result_.elapsed = Now();
    std::ranges::sort(result_.latencies);
    return std::move(result_);
  }

 private:
  struct Call {
    Seconds due;
    grpc::ClientContext context;
    v1::RecommendForGroupResponse response;
    grpc::Status status;
  };

  std::shared_ptr<grpc::Channel> channel_;
  v1::Recommender::Stub stub_;
  grpc::CompletionQueue queue_;
  ClientOptions client_;
  Clock::time_point start_;
  std::size_t in_flight_ = 0;
  LoadResult result_;
};

}  // namespace

Seconds LoadResult::Percentile(double share) const {
  if (latencies.empty()) return {};
  const auto rank =
      static_cast<std::size_t>(std::ceil(share * static_cast<double>(latencies.size())));
  return Seconds(latencies[std::clamp<std::size_t>(rank, 1, latencies.size()) - 1]);
}

LoadResult GenerateLoad(const std::string& address, const ClientOptions& client,
                        const LoadOptions& options,
                        const std::function<const v1::RecommendForGroupRequest&()>& next_request) {
  Calls calls(address, client);
  const std::size_t most_in_flight = options.rate ? kMostInFlight : options.in_flight;
  std::size_t sent = 0;
  for (Seconds now = calls.Now(); now < options.duration; now = calls.Now()) {
    const Seconds due = options.rate ? Seconds(static_cast<double>(sent) / *options.rate) : now;
    if (calls.in_flight() >= most_in_flight) {
      calls.Collect(options.duration - now);
    } else if (due > now) {
      calls.Collect(std::min(due, options.duration) - now - kPolledStretch);
    } else {
      calls.Start(next_request(), due);
      ++sent;
      if (options.rate) calls.Collect({});
    }
  }
  LoadResult result = std::move(calls).Finish();
  const auto planned =
      static_cast<std::size_t>(options.rate.value_or(0) * options.duration.count());
  result.unsent = planned - std::min(planned, sent);
  return result;
}

}  // namespace potluck
