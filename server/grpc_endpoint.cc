#include "server/grpc_endpoint.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

#include "server/grpc_call.h"
#include "server/grpc_credentials.h"

namespace potluck {
namespace {

// How many calls of one method can arrive before a thread looks. Later ones wait inside gRPC.
constexpr int kOpenCalls = 128;

// Beyond this, gRPC closes idle connections and then cancels calls.
constexpr std::size_t kBufferBytes = std::size_t{1} << 30;

// Each stream of reflection holds a thread, and needs no token.
constexpr int kReflectionThreads = 16;

// Also bounds how long a health watcher or a silent connection can delay the exit.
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
        credentials_(CredentialsFor(dispatcher.access())) {
    for (const Route& route : dispatcher.routes()) {
      RawService& service = services_[route.method->service()->full_name()];
      doors_.push_back({&route, &service, service.Add(*route.method)});
    }
  }

  ~QueueEndpoint() override {
    if (server_) {
      server_->GetHealthCheckService()->Shutdown();
      server_->Shutdown(std::chrono::system_clock::now() + kShutdownGrace);
    }
    queue_->Shutdown();
    Work();  // Drains the queue even if no thread was started.
  }

  absl::Status Listen() {
    static std::once_flag standard_services;
    std::call_once(standard_services, [] {
      grpc::EnableDefaultHealthCheckService(true);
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
    for (auto& [name, service] : services_) builder.RegisterService(&service);
    queue_ = builder.AddCompletionQueue();
    server_ = builder.BuildAndStart();
    if (!server_) return CannotListen("gRPC", address());

    address_.port = port;
    SetReady(false);
    for (const Door& door : doors_) {
      for (int call = 0; call < kOpenCalls; ++call) GrpcCall::Await(door, *queue_);
    }
    for (int thread = 0; thread <= dispatcher_.threads(); ++thread) {
      threads_.emplace_back([this] { Work(); });
    }
    return absl::OkStatus();
  }

  const Address& address() const override { return address_; }

  void SetReady(bool ready) override {
    for (const char* service : {"", "potluck.v1.Recommender"}) {
      server_->GetHealthCheckService()->SetServingStatus(service, ready);
    }
    // A lone server is better asked, since its refusal says what is wrong.
    server_->GetHealthCheckService()->SetServingStatus("potluck.balancing", ready || !is_replica_);
  }

 private:
  void Work() {
    void* tag = nullptr;
    for (bool succeeded = false; queue_->Next(&tag, &succeeded);) {
      const auto [call, answered] = GrpcCall::FromTag(tag);
      if (!succeeded || answered) {
        delete call;
        continue;
      }
      // The queue is still open: Server::Shutdown does not return while `call` is alive.
      GrpcCall::Await(call->door(), *queue_);
      const bool waits_for_disk = call->route().right != Right::kRead;
      dispatcher_.Submit(*call, waits_for_disk ? Lending::kNone : Lending::kWhileOthersWait);
    }
  }

  Address address_;
  bool is_replica_;
  Dispatcher& dispatcher_;
  std::shared_ptr<grpc::ServerCredentials> credentials_;
  std::map<std::string, RawService> services_;
  std::vector<Door> doors_;
  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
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
