// The gRPC completion queue, and what it hands back when an operation ends.

#pragma once

#include <grpcpp/completion_queue.h>

#include <atomic>
#include <memory>

namespace potluck {

struct GrpcQueue {
  // Requires that the server has shut down. A call whose caller has gone outlives that, and gRPC
  // would abort if it replied to a closed queue.
  void CloseWhenIdle() {
    while (const int count = tags) tags.wait(count);
    events->Shutdown();
  }

  std::unique_ptr<grpc::ServerCompletionQueue> events;
  std::atomic<int> tags = 0;
};

// Keeps its queue open.
class QueueTag {
 public:
  explicit QueueTag(GrpcQueue& queue) : queue_(queue) { ++queue_.tags; }
  virtual ~QueueTag() {
    if (--queue_.tags == 0) queue_.tags.notify_all();
  }

  // May delete the tag.
  virtual void Proceed(bool succeeded) = 0;

 private:
  GrpcQueue& queue_;
};

}  // namespace potluck
