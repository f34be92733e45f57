// One gRPC call, from being awaited until its reply is sent.

#pragma once

#include <grpcpp/impl/service_type.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/async_unary_call.h>
#include <grpcpp/support/byte_buffer.h>

#include <atomic>
#include <deque>
#include <string>

#include "server/dispatcher.h"
#include "server/grpc_queue.h"

namespace potluck {

// A service whose requests arrive as bytes, so that a malformed one is refused and counted like any
// other. It is what the generated code would be, but made from routes.
class RawService final : public grpc::Service {
 public:
  using Kind = grpc::internal::RpcMethod::RpcType;

  // Returns the method's index.
  int Add(std::string path, Kind kind);

  using grpc::Service::RequestAsyncServerStreaming;
  using grpc::Service::RequestAsyncUnary;

 private:
  std::deque<std::string> paths_;  // gRPC keeps pointers to these.
};

// Where the calls of one method come in.
struct Door {
  const Route* route = nullptr;
  RawService* service = nullptr;
  int index = 0;  // In `service`.
  Dispatcher* dispatcher = nullptr;
  GrpcQueue* queue = nullptr;
};

// It is its own tag in the completion queue: once when it arrives, and once when it is answered.
class GrpcCall final : public ApiCall, public QueueTag {
 public:
  // The queue owns the call while an operation on it is pending.
  static void Await(const Door& door);

  void Proceed(bool succeeded) override;

 private:
  explicit GrpcCall(const Door& door) : ApiCall(*door.route), QueueTag(*door.queue), door_(door) {}

  std::string_view Header(const char* name) const override;
  std::string Peer() const override { return context_.peer(); }
  absl::StatusOr<std::string> Answer() override;
  void Reply(absl::StatusOr<std::string> reply) override;
  std::size_t Bytes() const override { return request_.Length(); }
  Deadline deadline() const override { return context_.deadline(); }

  const Door& door_;
  grpc::ServerContext context_;
  grpc::ByteBuffer request_;
  grpc::ServerAsyncResponseWriter<grpc::ByteBuffer> writer_{&context_};
  // The queue orders the threads too, but only this lets ThreadSanitizer see it.
  std::atomic<bool> answered_;
};

}  // namespace potluck
