#include "client/client.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <limits>

#include "absl/strings/str_cat.h"
#include "potluck/v1/recommender.grpc.pb.h"

namespace potluck {
namespace {

constexpr const char* kServiceConfig = R"({
  "loadBalancingConfig": [{"round_robin": {}}],
  "methodConfig": [{
    "name": [{"service": "potluck.v1.Recommender", "method": "RecommendForGroup"}],
    "retryPolicy": {
      "maxAttempts": 5,
      "initialBackoff": "0.1s",
      "maxBackoff": "1s",
      "backoffMultiplier": 2,
      "retryableStatusCodes": ["UNAVAILABLE"]
    }
  }]
})";

std::shared_ptr<grpc::Channel> OpenChannel(const std::string& address, bool retry) {
  constexpr int kUnlimited = std::numeric_limits<int>::max();
  grpc::ChannelArguments arguments;
  arguments.SetServiceConfigJSON(kServiceConfig);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, retry ? 1 : 0);
  arguments.SetInt(GRPC_ARG_PER_RPC_RETRY_BUFFER_SIZE, kUnlimited);
  arguments.SetMaxReceiveMessageSize(kUnlimited);
  // gRPC's own pauses, from one second to two minutes, would outlast the retries.
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  // A proxy set for downloads should not be sent member ids, and cannot reach our loopback.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  return grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
}

absl::Status ToStatus(const grpc::Status& failure, const std::string& address) {
  const auto code = static_cast<absl::StatusCode>(failure.error_code());
  if (code != absl::StatusCode::kUnavailable && code != absl::StatusCode::kDeadlineExceeded) {
    return {code, failure.error_message()};
  }
  return {code, absl::StrCat("no answer from ", address, ": ", failure.error_message())};
}

}  // namespace

struct Client::Connection {
  Connection(const std::string& target, const ClientOptions& options)
      : address(target), timeout(options.timeout), stub(OpenChannel(target, options.retry)) {}

  std::string address;
  std::chrono::milliseconds timeout;
  v1::Recommender::Stub stub;
};

Client::Client(const std::string& address, const ClientOptions& options)
    : connection_(std::make_shared<Connection>(address, options)) {}

absl::StatusOr<v1::RecommendForGroupResponse> Client::RecommendForGroup(
    const v1::RecommendForGroupRequest& request) const {
  grpc::ClientContext context;
  context.set_deadline(
      gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC),
                   gpr_time_from_millis(connection_->timeout.count(), GPR_TIMESPAN)));
  v1::RecommendForGroupResponse response;
  const grpc::Status status = connection_->stub.RecommendForGroup(&context, request, &response);
  if (!status.ok()) return ToStatus(status, connection_->address);
  return response;
}

}  // namespace potluck
