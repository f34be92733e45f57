#include "client/client.h"

#include <grpcpp/client_context.h>
#include <grpcpp/impl/client_unary_call.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/impl/rpc_method.h>

#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/channel.h"
#include "proto/methods.h"

namespace potluck {
namespace {

namespace protobuf = google::protobuf;

absl::Status ToStatus(const grpc::Status& failure, const std::string& address) {
  const auto code = static_cast<absl::StatusCode>(failure.error_code());
  if (code != absl::StatusCode::kUnavailable && code != absl::StatusCode::kDeadlineExceeded) {
    return {code, failure.error_message()};
  }
  return {code, absl::StrCat("no answer from ", address, ": ", failure.error_message())};
}

// What a generated stub holds for each of its methods.
struct BoundMethod {
  BoundMethod(const ApiMethod& method, std::shared_ptr<grpc::Channel> shared)
      : channel(std::move(shared)),
        reply_type(method.output_type()),
        path(PathOf(method)),
        rpc(path.c_str(), grpc::internal::RpcMethod::NORMAL_RPC, channel) {}

  std::shared_ptr<grpc::Channel> channel;
  const protobuf::Descriptor* reply_type;
  std::string path;
  grpc::internal::RpcMethod rpc;
};

}  // namespace

struct Client::Connection {
  std::string address;
  ClientOptions options;
  std::map<const protobuf::Descriptor*, BoundMethod> methods;  // By the request's type.
};

Client::Client(const std::string& address, const ClientOptions& options)
    : connection_(std::make_shared<Connection>(Connection{address, options})) {
  const auto any_server = OpenChannel(address, options, Balancing::kTakeTurns);
  const auto one_server = OpenChannel(address, options, Balancing::kKeepToOne);
  for (const ApiMethod* method : ApiMethods()) {
    const bool administers = method->service()->name() == "Admin";
    connection_->methods.try_emplace(method->input_type(), *method,
                                     administers ? one_server : any_server);
  }
}

absl::Status Client::Exchange(const protobuf::Message& request, protobuf::Message& reply) const {
  const auto method = connection_->methods.find(request.GetDescriptor());
  if (method == connection_->methods.end() || method->second.reply_type != reply.GetDescriptor()) {
    return absl::InvalidArgumentError(absl::StrCat("no method takes a ", request.GetTypeName(),
                                                   " and returns a ", reply.GetTypeName()));
  }
  grpc::ClientContext context;
  PrepareCall(connection_->options, context);
  const grpc::Status status =
      grpc::internal::BlockingUnaryCall<protobuf::MessageLite, protobuf::MessageLite>(
          method->second.channel.get(), method->second.rpc, &context, request, &reply);
  return status.ok() ? absl::OkStatus() : ToStatus(status, connection_->address);
}

}  // namespace potluck
