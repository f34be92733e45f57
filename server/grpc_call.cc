#include "server/grpc_call.h"

namespace potluck {

int RawService::Add(const ApiMethod& method) {
  const int index = static_cast<int>(paths_.size());
  AddMethod(new grpc::internal::RpcServiceMethod(paths_.emplace_back(PathOf(method)).c_str(),
                                                 grpc::internal::RpcMethod::NORMAL_RPC, nullptr));
  MarkMethodRaw(index);
  return index;
}

void GrpcCall::Await(const Door& door, grpc::ServerCompletionQueue& queue) {
  auto* call = new GrpcCall(door);
  call->answered_ = false;
  door.service->RequestAsyncUnary(door.index, &call->context_, &call->request_, &call->writer_,
                                  &queue, &queue, call);
}

std::pair<GrpcCall*, bool> GrpcCall::FromTag(void* tag) {
  auto* call = static_cast<GrpcCall*>(tag);
  return {call, call->answered_};
}

std::string_view GrpcCall::Header(const char* name) const {
  const auto& headers = context_.client_metadata();
  const auto header = headers.find(name);
  if (header == headers.end()) return {};
  return {header->second.data(), header->second.size()};
}

absl::StatusOr<std::string> GrpcCall::Answer() {
  grpc::Slice bytes;
  // A call without a message leaves `bytes` empty, and is taken for an empty request.
  if (!request_.TrySingleSlice(&bytes).ok()) request_.DumpToSingleSlice(&bytes);
  request_.Clear();
  return route().answer({reinterpret_cast<const char*>(bytes.begin()), bytes.size()}, deadline());
}

void GrpcCall::Reply(absl::StatusOr<std::string> reply) {
  answered_ = true;
  if (reply.ok()) {
    const grpc::Slice bytes(*reply);
    writer_.Finish(grpc::ByteBuffer(&bytes, 1), grpc::Status::OK, this);
  } else {
    const absl::Status& status = reply.status();
    writer_.FinishWithError(
        {static_cast<grpc::StatusCode>(status.code()), std::string(status.message())}, this);
  }
}

}  // namespace potluck
