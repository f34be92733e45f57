#include "server/grpc_endpoint.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

#include "absl/synchronization/mutex.h"
#include "server/grpc_call.h"
#include "server/grpc_credentials.h"
#include "server/grpc_health.h"

namespace potluck {
namespace {

// How many calls of one method can arrive before a thread looks. Later ones wait inside gRPC.
// Debian's gRPC searches all the open ones at the end of every operation.
constexpr int kOpenCalls = 4;

using Seconds = std::chrono::duration<double>;
constexpr Seconds kShortestPause(50e-6);
constexpr Seconds kLongestPause(3e-3);
// A poll handles one thing, which may be a stale wake-up rather than a socket.
constexpr int kPollsInARound = 3;

// Beyond this, gRPC closes idle connections and then cancels calls.
constexpr std::size_t kBufferBytes = std::size_t{1} << 30;

// Each stream of reflection holds a thread, and needs no token.
constexpr int kReflectionThreads = 16;

// Also bounds how long a silent connection can delay the exit.
constexpr std::chrono::seconds kShutdownGrace(3);

// A client looks for new replicas only when a connection ends.
constexpr int kConnectionAgeMs = 30'000;

// All threads share one completion queue. There is one more of them than may compute lists, so some
// thread is always free to take a call in or turn it away.
class QueueEndpoint final : public GrpcEndpoint {
 public:
  QueueEndpoint(Address address, Dispatcher& dispatcher, bool is_replica)
      : address_(std::move(address)),
        is_replica_(is_replica),
        dispatcher_(dispatcher),
        credentials_(CredentialsFor(dispatcher.access())),
        health_(is_replica) {}

  ~QueueEndpoint() override {
    if (server_) {
      health_.Stop();
      server_->Shutdown(std::chrono::system_clock::now() + kShutdownGrace);
    }
    queue_.CloseWhenIdle();
    Work();  // Drains the queue even if no thread was started.
  }

  absl::Status Listen() {
    static std::once_flag once;
    std::call_once(once, [] {
      // Debian's Abseil would record the order of every lock that gRPC takes.
      absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
      grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    });
    grpc::ServerBuilder builder;
    int port = 0;
    builder.AddListeningPort(ToString(address()), credentials_, &port);
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);  // Or two servers share one port.
    // Lets clients find out within seconds that a machine has gone.
    builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 1'000);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
    if (is_replica_) builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_MS, kConnectionAgeMs);
    builder.SetMaxReceiveMessageSize(kMaxRequestBytes);
    builder.SetResourceQuota(
        grpc::ResourceQuota().Resize(kBufferBytes).SetMaxThreads(kReflectionThreads));
    // gRPC would inflate a request, to any size, before anyone has looked at its token.
    builder.AddChannelArgument(GRPC_ARG_ENABLE_PER_MESSAGE_DECOMPRESSION, 0);
    builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
    builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
    queue_.events = builder.AddCompletionQueue();
    for (const Route& route : dispatcher_.routes()) {
      RawService& service = services_[route.method->service()->full_name()];
      const int index = service.Add(PathOf(*route.method), RawService::Kind::NORMAL_RPC);
      doors_.push_back({&route, &service, index, &dispatcher_, &queue_});
    }
    for (auto& [name, service] : services_) builder.RegisterService(&service);
    builder.RegisterService(&health_.service());
    server_ = builder.BuildAndStart();
    if (!server_) return CannotListen("gRPC", address());

    address_.port = port;
    health_.Open(queue_);
    for (const Door& door : doors_) {
      for (int call = 0; call < kOpenCalls; ++call) GrpcCall::Await(door);
    }
    for (int thread = 0; thread <= dispatcher_.threads(); ++thread) {
      threads_.emplace_back([this] { Work(); });
    }
    return absl::OkStatus();
  }

  const Address& address() const override { return address_; }

  void SetReady(bool ready) override { health_.SetReady(ready); }

 private:
  // False once the queue has ended. While lists wait anyway, calls are taken in a few at a time:
  // waking for each would take much of the time that the workers need to catch up.
  bool Next(void*& tag, bool& succeeded) {
    for (int poll = 1;; ++poll) {
      const Seconds pause = std::min(dispatcher_.lane(Right::kRead).delay() / 4, kLongestPause);
      if (pause < kShortestPause) return queue_.events->Next(&tag, &succeeded);
      const auto status =
          queue_.events->AsyncNext(&tag, &succeeded, gpr_time_0(GPR_CLOCK_MONOTONIC));
      if (status != grpc::CompletionQueue::TIMEOUT)
        return status == grpc::CompletionQueue::GOT_EVENT;
      if (poll % kPollsInARound == 0) std::this_thread::sleep_for(pause);
    }
  }

  void Work() {
    void* tag = nullptr;
    for (bool succeeded = false; Next(tag, succeeded);) {
      static_cast<QueueTag*>(tag)->Proceed(succeeded);
    }
  }

  Address address_;
  bool is_replica_;
  Dispatcher& dispatcher_;
  std::shared_ptr<grpc::ServerCredentials> credentials_;
  GrpcHealth health_;
  std::map<std::string, RawService> services_;
  std::vector<Door> doors_;
  GrpcQueue queue_;
  std::unique_ptr<grpc::Server> server_;
  std::vector<std::jthread> threads_;  // Last, so joined before the rest is destroyed.
};

}  // namespace

absl::StatusOr<std::unique_ptr<GrpcEndpoint>> GrpcEndpoint::Start(const Address& address,
                                                                  Dispatcher& dispatcher,
                                                                  bool is_replica) {
  auto endpoint = std::make_unique<QueueEndpoint>(address, dispatcher, is_replica);
  POTLUCK_RETURN_IF_ERROR(endpoint->Listen());
  return endpoint;
}

}  // namespace potluck
