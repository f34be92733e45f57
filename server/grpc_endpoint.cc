#include "server/grpc_endpoint.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <chrono>
#include <mutex>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "core/data/status.h"
#include "potluck/v1/recommender.grpc.pb.h"
#include "server/request_parsing.h"

namespace potluck {
namespace {

using RawService = v1::Recommender::WithRawMethod_RecommendForGroup<v1::Recommender::Service>;

// How many calls can be taken ahead of the workers. Later ones wait inside gRPC.
constexpr int kOpenCalls = 256;

// Also bounds how long a health watcher or a silent connection can delay the exit.
constexpr std::chrono::seconds kShutdownGrace(3);

// One call, from being awaited until its reply is sent. It is its own tag in the queue.
struct Call {
  grpc::ServerContext context;
  grpc::ByteBuffer request;
  grpc::ServerAsyncResponseWriter<grpc::ByteBuffer> writer{&context};
  bool answered = false;
};

// The queue owns a call while an operation on it is pending, and hands it to one worker when that
// operation ends. All workers share the queue, so a slow call holds up no other.
class QueueEndpoint final : public GrpcEndpoint {
 public:
  QueueEndpoint(Address address, const RecommenderService& service)
      : address_(std::move(address)), service_(service) {}

  ~QueueEndpoint() override {
    if (server_) {
      server_->GetHealthCheckService()->Shutdown();
      server_->Shutdown(std::chrono::system_clock::now() + kShutdownGrace);
    }
    queue_->Shutdown();
    Work();  // Drains the queue even if no worker was started.
  }

  absl::Status Listen(int workers) {
    static std::once_flag standard_services;
    std::call_once(standard_services, [] {
      grpc::EnableDefaultHealthCheckService(true);
      grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    });
    grpc::ServerBuilder builder;
    int port = 0;
    builder.AddListeningPort(ToString(address_), grpc::InsecureServerCredentials(), &port);
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);  // Or two servers share one port.
    builder.SetMaxReceiveMessageSize(kMaxRequestBytes);
    builder.RegisterService(&raw_service_);
    queue_ = builder.AddCompletionQueue();
    server_ = builder.BuildAndStart();
    if (!server_) return CannotListen("gRPC", address_);

    address_.port = port;
    for (int call = 0; call < kOpenCalls; ++call) AwaitCall();
    for (int worker = 0; worker < workers; ++worker) workers_.emplace_back([this] { Work(); });
    server_->GetHealthCheckService()->SetServingStatus(v1::Recommender::service_full_name(), true);
    return absl::OkStatus();
  }

  const Address& address() const override { return address_; }

 private:
  void AwaitCall() {
    Call* call = new Call;
    raw_service_.RequestRecommendForGroup(&call->context, &call->request, &call->writer,
                                          queue_.get(), queue_.get(), call);
  }

  void Work() {
    void* tag = nullptr;
    for (bool succeeded = false; queue_->Next(&tag, &succeeded);) {
      auto* call = static_cast<Call*>(tag);
      if (!succeeded || call->answered) {
        delete call;
        continue;
      }
      // The queue is still open: Server::Shutdown does not return while `call` is alive.
      AwaitCall();
      Answer(*call);
    }
  }

  void Answer(Call& call) const {
    grpc::Slice bytes;
    // A call without a message leaves `bytes` empty, and is refused as an empty request.
    if (!call.request.TrySingleSlice(&bytes).ok()) call.request.DumpToSingleSlice(&bytes);
    const auto reply = service_.RecommendForGroup(
        {reinterpret_cast<const char*>(bytes.begin()), bytes.size()}, call.context.deadline());
    call.answered = true;
    if (!reply.ok()) {
      const auto code = static_cast<grpc::StatusCode>(reply.status().code());
      return call.writer.FinishWithError({code, std::string(reply.status().message())}, &call);
    }
    grpc::ByteBuffer buffer;
    bool owned = false;
    const grpc::Status status = grpc::SerializationTraits<v1::RecommendForGroupResponse>::Serialize(
        *reply, &buffer, &owned);
    call.writer.Finish(buffer, status, &call);
  }

  Address address_;
  const RecommenderService& service_;
  RawService raw_service_;
  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::unique_ptr<grpc::Server> server_;
  std::vector<std::jthread> workers_;  // Last, so joined before the rest is destroyed.
};

}  // namespace

absl::StatusOr<std::unique_ptr<GrpcEndpoint>> GrpcEndpoint::Start(
    const Address& address, int workers, const RecommenderService& service) {
  auto endpoint = std::make_unique<QueueEndpoint>(address, service);
  POTLUCK_RETURN_IF_ERROR(endpoint->Listen(workers));
  return endpoint;
}

}  // namespace potluck
