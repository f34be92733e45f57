// What happens to every call, over gRPC or HTTP: access, admission, its route, metrics and the log.

#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "server/access.h"
#include "server/lane.h"
#include "server/metrics.h"
#include "server/route.h"

namespace potluck {

class Dispatcher;

// A transport's side of one call.
class ApiCall : public Job {
 public:
  explicit ApiCall(const Route& route) : route_(route) {}

  const Route& route() const { return route_; }

 private:
  friend class Dispatcher;
  using Clock = std::chrono::steady_clock;

  // Empty if there is none. `name` is in lower case.
  virtual std::string_view Header(const char* name) const = 0;
  // Tells apart the callers who have no token.
  virtual std::string Peer() const = 0;
  // Runs the route on the request.
  virtual absl::StatusOr<std::string> Answer() = 0;
  // The last use of the call.
  virtual void Reply(absl::StatusOr<std::string> reply) = 0;

  void Run() final;
  void Refuse(const absl::Status& reason) final;
  std::string Caller() const final { return name_.empty() ? Peer() : name_; }
  std::chrono::duration<double> Age() const final { return Clock::now() - arrival_; }

  const Route& route_;
  Dispatcher* dispatcher_ = nullptr;
  Clock::time_point arrival_;
  std::string name_;
};

// Safe to call from many threads. Every call must have had its reply before it is destroyed.
class Dispatcher {
 public:
  // At most `threads` lists are computed at once. `access` and `metrics` must outlive this.
  Dispatcher(std::vector<Route> routes, int threads, const Access& access, Metrics& metrics);

  // The call gets its reply now or later, on this thread or another.
  void Submit(ApiCall& call, Lending lending);

  // Answers `call` without running it.
  void TurnAway(ApiCall& call, const absl::Status& reason);

  const std::vector<Route>& routes() const { return routes_; }
  const Access& access() const { return access_; }
  const Lane& lane(Right right) const { return lanes_[Ordinal(right)]; }
  int threads() const { return threads_; }

 private:
  friend class ApiCall;

  void Receive(ApiCall& call);
  void Finish(ApiCall& call, absl::StatusOr<std::string> reply,
              std::chrono::duration<double> waited);
  void Log(const ApiCall& call, const absl::Status& status);

  std::vector<Route> routes_;
  int threads_;
  const Access& access_;
  Metrics& metrics_;
  // Apart, so that callers' mistakes cannot crowd the store's faults out of the log.
  std::atomic<std::int64_t> fault_slot_ = 0;
  std::atomic<std::int64_t> refusal_slot_ = 0;
  std::array<Lane, kRightCount> lanes_;  // By Right.
};

}  // namespace potluck
