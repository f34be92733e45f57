// grpc.health.v1, on the API's completion queue. The library's own service starts threads that
// compete for every socket, which costs each call of the API two changes of thread.

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <string>

#include "server/grpc_call.h"

namespace potluck {

// Safe to call from many threads. It must outlive the server and the draining of its queue.
class GrpcHealth {
 public:
  explicit GrpcHealth(bool is_replica);

  grpc::Service& service() { return service_; }

  // Requires that the server has started.
  void Open(GrpcQueue& queue);

  void SetReady(bool ready);

  // From now on nothing is serving. Watchers are told, and their calls end.
  void Stop();

 private:
  enum class Status : std::uint8_t { kUntold, kServing, kNotServing, kUnknownService };
  struct Watch;

  QueueTag* Then(std::function<void(bool)> next);
  void AwaitCheck();
  void AwaitWatch();

  // These require the lock.
  Status StatusOf(const std::string& service) const;
  void Update(const std::shared_ptr<Watch>& watch);

  bool is_replica_;
  RawService service_;
  int check_method_;
  int watch_method_;
  GrpcQueue* queue_ = nullptr;

  std::mutex mutex_;
  bool ready_ = false;
  bool stopping_ = false;
  std::set<std::shared_ptr<Watch>> watches_;
};

}  // namespace potluck
