// The ceiling for any gRPC service: one thread that answers every call with an empty message.

#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <iostream>

#include "absl/synchronization/mutex.h"
#include "potluck/v1/recommender.grpc.pb.h"

namespace {

struct Call {
  grpc::ServerContext context;
  potluck::v1::RecommendForGroupRequest request;
  grpc::ServerAsyncResponseWriter<potluck::v1::RecommendForGroupResponse> writer{&context};
  bool answered = false;
};

}  // namespace

int main() {
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);  // As Potluck does.
  potluck::v1::Recommender::AsyncService service;
  grpc::ServerBuilder builder;
  int port = 0;
  builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port);
  builder.RegisterService(&service);
  const auto queue = builder.AddCompletionQueue();
  const auto server = builder.BuildAndStart();
  if (!server) return 1;
  const auto await_call = [&] {
    Call* call = new Call;
    service.RequestRecommendForGroup(&call->context, &call->request, &call->writer, queue.get(),
                                     queue.get(), call);
  };
  for (int call = 0; call < 16; ++call) await_call();
  std::cout << "Serving gRPC on 127.0.0.1:" << port << '\n' << std::flush;

  void* tag = nullptr;
  for (bool succeeded = false; queue->Next(&tag, &succeeded);) {
    auto* call = static_cast<Call*>(tag);
    if (!succeeded || call->answered) {
      delete call;
      continue;
    }
    await_call();
    call->answered = true;
    call->writer.Finish({}, grpc::Status::OK, call);
  }
}
