#include "client/channel.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <limits>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace potluck {
namespace {

// Every method is idempotent, and so safe to repeat.
constexpr const char* kRetries = R"(
  "methodConfig": [{
    "name": [{"service": "potluck.v1.Recommender"}, {"service": "potluck.v1.Admin"}],
    "retryPolicy": {
      "maxAttempts": 5,
      "initialBackoff": "0.1s",
      "maxBackoff": "1s",
      "backoffMultiplier": 2,
      "retryableStatusCodes": ["UNAVAILABLE"]
    }
  }])";

constexpr const char* kTakingTurns = R"(,
  "loadBalancingConfig": [{"round_robin": {}}],
  "healthCheckConfig": {"serviceName": "potluck.balancing"})";

}  // namespace

std::shared_ptr<grpc::Channel> OpenChannel(const std::string& address, const ClientOptions& options,
                                           Balancing balancing) {
  constexpr int kUnlimited = std::numeric_limits<int>::max();
  grpc::ChannelArguments arguments;
  arguments.SetServiceConfigJSON(
      absl::StrCat("{", kRetries, balancing == Balancing::kTakeTurns ? kTakingTurns : "", "}"));
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, options.retry ? 1 : 0);
  arguments.SetInt(GRPC_ARG_PER_RPC_RETRY_BUFFER_SIZE, kUnlimited);
  arguments.SetMaxReceiveMessageSize(kUnlimited);
  // gRPC's own pauses, from one second to two minutes, would outlast the retries.
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  // Its own 30 seconds would miss a replica that has just replaced another.
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 1000);
  // Gives up on a silent machine in time for a retry. An idle gRPC reads only every five seconds.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 2000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 6000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // A proxy set for downloads should not be sent member ids, and cannot reach our loopback.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  const auto& tls = options.tls;
  return grpc::CreateCustomChannel(
      address,
      tls ? grpc::SslCredentials({tls->authority, tls->key, tls->certificate})
          : grpc::InsecureChannelCredentials(),
      arguments);
}

void PrepareCall(const ClientOptions& options, grpc::ClientContext& context) {
  context.set_deadline(gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC),
                                    gpr_time_from_millis(options.timeout.count(), GPR_TIMESPAN)));
  if (options.token.empty()) return;
  // gRPC would abort on a line break or another byte that a header cannot hold.
  std::string token = options.token;
  std::erase_if(token, [](unsigned char byte) { return !absl::ascii_isgraph(byte); });
  context.AddMetadata("authorization", "Bearer " + token);
}

}  // namespace potluck
