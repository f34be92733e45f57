#include "server/grpc_health.h"

#include <google/protobuf/wrappers.pb.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/support/async_stream.h>

#include <atomic>
#include <functional>
#include <utility>

namespace potluck {
namespace {

// On the wire these are HealthCheckRequest and HealthCheckResponse.
using Request = google::protobuf::StringValue;
using Response = google::protobuf::Int32Value;

Response ResponseOf(auto status) {
  Response response;
  response.set_value(static_cast<int>(status));
  return response;
}

class Continuation final : public QueueTag {
 public:
  Continuation(GrpcQueue& queue, std::function<void(bool)> next)
      : QueueTag(queue), next_(std::move(next)) {
    made_ = true;
  }

  void Proceed(bool succeeded) override {
    if (made_) next_(succeeded);
    delete this;
  }

 private:
  std::function<void(bool)> next_;
  std::atomic<bool> made_;  // Shows ThreadSanitizer the order that the queue keeps.
};

struct Check {
  grpc::ServerContext context;
  Request request;
  grpc::ServerAsyncResponseWriter<Response> writer{&context};
};

}  // namespace

struct GrpcHealth::Watch {
  grpc::ServerContext context;
  Request request;
  grpc::ServerAsyncWriter<Response> writer{&context};
  Status told = Status::kUntold;
  bool writing = false;
  bool ended = false;
};

GrpcHealth::GrpcHealth(bool is_replica)
    : is_replica_(is_replica),
      check_method_(service_.Add("/grpc.health.v1.Health/Check", RawService::Kind::NORMAL_RPC)),
      watch_method_(
          service_.Add("/grpc.health.v1.Health/Watch", RawService::Kind::SERVER_STREAMING)) {}

void GrpcHealth::Open(GrpcQueue& queue) {
  queue_ = &queue;
  AwaitCheck();
  AwaitWatch();
}

void GrpcHealth::SetReady(bool ready) {
  const std::lock_guard lock(mutex_);
  ready_ = ready;
  for (const auto& watch : watches_) Update(watch);
}

void GrpcHealth::Stop() {
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  for (const auto& watch : watches_) Update(watch);
}

QueueTag* GrpcHealth::Then(std::function<void(bool)> next) {
  return new Continuation(*queue_, std::move(next));
}

void GrpcHealth::AwaitCheck() {
  const auto check = std::make_shared<Check>();
  QueueTag* const arrival = Then([this, check](bool arrived) {
    if (!arrived) return;
    AwaitCheck();
    const std::lock_guard lock(mutex_);
    const Status status = StatusOf(check->request.value());
    const grpc::Status outcome = status == Status::kUnknownService
                                     ? grpc::Status(grpc::NOT_FOUND, "no such service")
                                     : grpc::Status::OK;
    check->writer.Finish(ResponseOf(status), outcome, Then([check](bool /*sent*/) {}));
  });
  service_.RequestAsyncUnary(check_method_, &check->context, &check->request, &check->writer,
                             queue_->events.get(), queue_->events.get(), arrival);
}

void GrpcHealth::AwaitWatch() {
  const auto watch = std::make_shared<Watch>();
  QueueTag* const end = Then([this, watch](bool /*succeeded*/) {
    const std::lock_guard lock(mutex_);
    watch->ended = true;
    watches_.erase(watch);
  });
  QueueTag* const arrival = Then([this, watch, end](bool arrived) {
    if (!arrived) {
      delete end;  // gRPC reports no end for a call that never began.
      return;
    }
    AwaitWatch();
    const std::lock_guard lock(mutex_);
    if (!watch->ended) Update(*watches_.insert(watch).first);
  });
  watch->context.AsyncNotifyWhenDone(end);
  service_.RequestAsyncServerStreaming(watch_method_, &watch->context, &watch->request,
                                       &watch->writer, queue_->events.get(), queue_->events.get(),
                                       arrival);
}

GrpcHealth::Status GrpcHealth::StatusOf(const std::string& service) const {
  const bool balancing = service == "potluck.balancing";
  if (!balancing && !service.empty() && service != "potluck.v1.Recommender") {
    return Status::kUnknownService;
  }
  // A lone server is better asked, since its refusal says what is wrong.
  const bool serving = ready_ || (balancing && !is_replica_);
  return serving && !stopping_ ? Status::kServing : Status::kNotServing;
}

void GrpcHealth::Update(const std::shared_ptr<Watch>& watch) {
  if (watch->writing || watch->ended) return;
  const Status status = StatusOf(watch->request.value());
  if (std::exchange(watch->told, status) != status) {
    watch->writing = true;
    watch->writer.Write(ResponseOf(status), Then([this, watch](bool sent) {
                          const std::lock_guard lock(mutex_);
                          watch->writing = false;
                          if (sent) Update(watch);
                        }));
  } else if (stopping_) {
    watch->ended = true;
    watch->writer.Finish({grpc::UNAVAILABLE, "the server is stopping"},
                         Then([watch](bool /*sent*/) {}));
  }
}

}  // namespace potluck
