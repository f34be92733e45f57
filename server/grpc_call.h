// One gRPC call, from being awaited until its reply is sent.

#pragma once

#include <grpcpp/impl/service_type.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/async_unary_call.h>
#include <grpcpp/support/byte_buffer.h>

#include <chrono>
#include <deque>
#include <string>

#include "server/lane.h"
#include "server/metrics.h"
#include "server/route.h"

namespace potluck {

// A service whose requests arrive as bytes, so that a malformed one is refused and counted like any
// other. It is what the generated code would be, but made from routes.
class RawService final : public grpc::Service {
 public:
  // Returns the method's index.
  int Add(const ApiMethod& method);

  using grpc::Service::RequestAsyncUnary;

 private:
  std::deque<std::string> paths_;  // gRPC keeps pointers to these.
};

// What the calls of one method share.
struct Door {
  Route route;
  RawService* service = nullptr;
  int index = 0;  // In `service`.
  Metrics* metrics = nullptr;
};

// It is its own tag in the completion queue: once when it arrives, and once when it is answered.
class GrpcCall final : public Job {
 public:
  // The queue owns the call while an operation on it is pending.
  static void Await(const Door& door, grpc::ServerCompletionQueue& queue);

  const Door& door() const { return door_; }
  bool answered() const { return answered_; }
  void NoteArrival() { arrival_ = Clock::now(); }

  void Run() override;
  void Refuse(const absl::Status& reason) override;
  std::string Caller() const override { return context_.peer(); }
  std::size_t Bytes() const override { return request_.Length(); }
  Deadline deadline() const override { return context_.deadline(); }
  std::chrono::duration<double> Age() const override { return Clock::now() - arrival_; }

 private:
  using Clock = std::chrono::steady_clock;

  explicit GrpcCall(const Door& door) : door_(door) {}
  void Finish(const absl::StatusOr<std::string>& reply, std::chrono::duration<double> waited);

  const Door& door_;
  grpc::ServerContext context_;
  grpc::ByteBuffer request_;
  grpc::ServerAsyncResponseWriter<grpc::ByteBuffer> writer_{&context_};
  Clock::time_point arrival_;
  bool answered_ = false;
};

}  // namespace potluck
