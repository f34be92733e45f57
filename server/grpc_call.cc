#include "server/grpc_call.h"

#include <utility>

namespace potluck {

int RawService::Add(std::string path, Kind kind) {
  const int index = static_cast<int>(paths_.size());
  AddMethod(new grpc::internal::RpcServiceMethod(paths_.emplace_back(std::move(path)).c_str(), kind,
                                                 nullptr));
  MarkMethodRaw(index);
  return index;
}

void GrpcCall::Await(const Door& door) {
  auto* call = new GrpcCall(door);
  call->answered_ = false;
  grpc::ServerCompletionQueue* const events = door.queue->events.get();
  door.service->RequestAsyncUnary(door.index, &call->context_, &call->request_, &call->writer_,
                                  events, events, static_cast<QueueTag*>(call));
}

void GrpcCall::Proceed(bool succeeded) {
  if (answered_ || !succeeded) {
    delete this;
    return;
  }
  Await(door_);
  const bool waits_for_disk = route().right != Right::kRead;
  door_.dispatcher->Submit(*this, waits_for_disk ? Lending::kNone : Lending::kWhileOthersWait);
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
  QueueTag* const tag = this;
  if (reply.ok()) {
    const grpc::Slice bytes(*reply);
    writer_.Finish(grpc::ByteBuffer(&bytes, 1), grpc::Status::OK, tag);
  } else {
    const absl::Status& status = reply.status();
    writer_.FinishWithError(
        {static_cast<grpc::StatusCode>(status.code()), std::string(status.message())}, tag);
  }
}

}  // namespace potluck
