#include "server/grpc_endpoint.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <array>
#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

#include "server/grpc_call.h"

namespace potluck {
namespace {

// How many calls of one method can arrive before a thread looks. Later ones wait inside gRPC.
constexpr int kOpenCalls = 128;

// These mostly wait for the disk, and the more wait together, the more share one sync.
constexpr int kRecorders = 16;
constexpr int kAdministrators = 4;

// Also bounds how long a health watcher or a silent connection can delay the exit.
constexpr std::chrono::seconds kShutdownGrace(3);

// All threads share one completion queue. There is one more of them than may compute lists, so some
// thread is always free to take a call in or turn it away.
class QueueEndpoint final : public GrpcEndpoint {
 public:
  QueueEndpoint(const GrpcOptions& options, std::vector<Route> routes, Metrics& metrics)
      : options_(options),
        lanes_{Lane({.workers = options.threads,
                     .own_threads = false,
                     .patience = std::chrono::seconds(1)}),
               Lane({.workers = kRecorders}), Lane({.workers = kAdministrators})} {
    for (Route& route : routes) {
      RawService& service = services_[route.method->service()->full_name()];
      const int index = service.Add(*route.method);
      doors_.push_back({std::move(route), &service, index, &metrics});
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
    builder.AddListeningPort(ToString(address()), grpc::InsecureServerCredentials(), &port);
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);  // Or two servers share one port.
    builder.SetMaxReceiveMessageSize(kMaxRequestBytes);
    for (auto& [name, service] : services_) builder.RegisterService(&service);
    queue_ = builder.AddCompletionQueue();
    server_ = builder.BuildAndStart();
    if (!server_) return CannotListen("gRPC", address());

    options_.address.port = port;
    SetReady(false);
    for (const Door& door : doors_) {
      for (int call = 0; call < kOpenCalls; ++call) GrpcCall::Await(door, *queue_);
    }
    for (int thread = 0; thread <= options_.threads; ++thread) {
      threads_.emplace_back([this] { Work(); });
    }
    return absl::OkStatus();
  }

  const Address& address() const override { return options_.address; }

  void SetReady(bool ready) override {
    for (const char* service : {"", "potluck.v1.Recommender"}) {
      server_->GetHealthCheckService()->SetServingStatus(service, ready);
    }
  }

 private:
  void Work() {
    void* tag = nullptr;
    for (bool succeeded = false; queue_->Next(&tag, &succeeded);) {
      auto* call = static_cast<GrpcCall*>(tag);
      if (!succeeded || call->answered()) {
        delete call;
        continue;
      }
      call->NoteArrival();
      // The queue is still open: Server::Shutdown does not return while `call` is alive.
      GrpcCall::Await(call->door(), *queue_);
      lanes_[Ordinal(call->door().route.right)].Submit(*call);
    }
  }

  GrpcOptions options_;
  std::map<std::string, RawService> services_;
  std::vector<Door> doors_;
  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::unique_ptr<grpc::Server> server_;
  std::array<Lane, 3> lanes_;          // By Right.
  std::vector<std::jthread> threads_;  // Last, so joined before the rest is destroyed.
};

}  // namespace

absl::StatusOr<std::unique_ptr<GrpcEndpoint>> GrpcEndpoint::Start(const GrpcOptions& options,
                                                                  std::vector<Route> routes,
                                                                  Metrics& metrics) {
  auto endpoint = std::make_unique<QueueEndpoint>(options, std::move(routes), metrics);
  POTLUCK_RETURN_IF_ERROR(endpoint->Listen());
  return endpoint;
}

}  // namespace potluck
