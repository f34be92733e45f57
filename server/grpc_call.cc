#include "server/grpc_call.h"

#include <spdlog/spdlog.h>

namespace potluck {
namespace {

// Only these failures are logged. The others' messages may quote the caller's ids.
bool IsOurFault(const absl::Status& status) {
  return absl::IsInternal(status) || absl::IsDataLoss(status) || absl::IsResourceExhausted(status);
}

}  // namespace

int RawService::Add(const ApiMethod& method) {
  const int index = static_cast<int>(paths_.size());
  AddMethod(new grpc::internal::RpcServiceMethod(paths_.emplace_back(PathOf(method)).c_str(),
                                                 grpc::internal::RpcMethod::NORMAL_RPC, nullptr));
  MarkMethodRaw(index);
  return index;
}

void GrpcCall::Await(const Door& door, grpc::ServerCompletionQueue& queue) {
  auto* call = new GrpcCall(door);
  door.service->RequestAsyncUnary(door.index, &call->context_, &call->request_, &call->writer_,
                                  &queue, &queue, call);
}

void GrpcCall::Run() {
  const auto waited = Age();
  grpc::Slice bytes;
  // A call without a message leaves `bytes` empty, and is taken for an empty request.
  if (!request_.TrySingleSlice(&bytes).ok()) request_.DumpToSingleSlice(&bytes);
  request_.Clear();
  Finish(
      door_.route.answer({reinterpret_cast<const char*>(bytes.begin()), bytes.size()}, deadline()),
      waited);
}

void GrpcCall::Refuse(const absl::Status& reason) { Finish(reason, Age()); }

void GrpcCall::Finish(const absl::StatusOr<std::string>& reply,
                      std::chrono::duration<double> waited) {
  const absl::Status& status = reply.status();
  door_.metrics->CountCall(*door_.route.method, status.code(), waited, Age() - waited);
  if (IsOurFault(status)) {
    spdlog::error("{} failed: {}", door_.route.method->name(), status.ToString());
  }
  answered_ = true;
  if (reply.ok()) {
    const grpc::Slice bytes(*reply);
    writer_.Finish(grpc::ByteBuffer(&bytes, 1), grpc::Status::OK, this);
  } else {
    writer_.FinishWithError(
        {static_cast<grpc::StatusCode>(status.code()), std::string(status.message())}, this);
  }
}

}  // namespace potluck
