#include "server/http_endpoint.h"

#include <httplib.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "core/data/status.h"
#include "server/http_connection.h"

namespace potluck {
namespace {

using std::chrono::seconds;

constexpr int kMaxConnections = 256;
// Beyond this, connections get one reply and no API call, which leaves room for health checks.
constexpr int kMaxLastingConnections = 192;
constexpr std::size_t kMaxHeaderBytes = 16 << 10;
constexpr seconds kIdleTime(60);
constexpr seconds kTransferTime(10);

// Whether the reply that this thread is making must be its connection's last.
thread_local bool is_last_reply = false;

// The library's default is SO_REUSEPORT, with which two servers silently share a port.
void AllowQuickRestart(socket_t socket) {
  const int yes = 1;
  setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
}

// The library's pool would queue connections without limit.
class NoQueue final : public httplib::TaskQueue {
 public:
  void enqueue(std::function<void()> task) override { task(); }
  void shutdown() override {}
};

// The library parses requests and writes replies. Each connection has a thread.
class ThreadedEndpoint final : public HttpEndpoint, httplib::Server {
 public:
  ThreadedEndpoint(const Address& address, Dispatcher& dispatcher, const HttpPages& pages)
      : address_(address), access_(dispatcher.access()), site_(dispatcher, pages) {
    new_task_queue = [] { return new NoQueue; };
    set_socket_options(AllowQuickRestart);
    set_keep_alive_timeout(kIdleTime.count()).set_keep_alive_max_count(1'000'000);
    set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
      if (!site_.AnswerFromHeaders(request, /*crowded=*/connections_ > kMaxLastingConnections,
                                   response)) {
        return HandlerResponse::Unhandled;
      }
      is_last_reply = HasBody(request);  // It is unread, and must not be taken for a request.
      if (is_last_reply) response.set_header("Connection", "close");
      return HandlerResponse::Handled;
    });
    Post(".*", [this](const httplib::Request& request, httplib::Response& response) {
      is_last_reply = false;
      site_.AnswerCall(request, response);
    });
  }

  ~ThreadedEndpoint() override {
    stopping_ = true;
    stop();
    if (listener_.joinable()) listener_.join();
    std::unique_lock lock(mutex_);
    connection_ended_.wait(lock, [this] { return connections_ == 0; });
  }

  absl::Status Listen() {
    const bool any_port = address_.port == 0;
    const int port = any_port ? bind_to_any_port(address_.host) : address_.port;
    if (any_port ? port < 0 : !bind_to_port(address_.host, port)) {
      return CannotListen("HTTP", address_);
    }
    address_.port = port;
    ::listen(svr_sock_, SOMAXCONN);  // The library's backlog is five.
    listener_ = std::thread([this] { listen_after_bind(); });
    while (!is_running()) std::this_thread::yield();  // An earlier stop() would be lost.
    return absl::OkStatus();
  }

  const Address& address() const override { return address_; }

 private:
  bool process_and_close_socket(socket_t descriptor) override {
    if (connections_ == kMaxConnections) return close(descriptor) == 0;
    ++connections_;
    std::thread([this, descriptor] {
      Converse(descriptor);
      std::unique_lock lock(mutex_);
      --connections_;
      std::notify_all_at_thread_exit(connection_ended_, std::move(lock));
    }).detach();
    return true;
  }

  void Converse(socket_t descriptor) {
    const auto tls = access_.tls();
    HttpConnection connection(descriptor, tls ? tls->context.get() : nullptr, stopping_);
    for (connection.Allow(0, kTransferTime); connection.AwaitRequest();
         connection.Allow(0, kIdleTime)) {
      connection.Allow(kMaxHeaderBytes, kTransferTime);
      const bool closing = stopping_ || connections_ > kMaxLastingConnections;
      bool caller_closes = false;
      is_last_reply = true;  // Unless the request is understood.
      process_request(connection, closing, caller_closes, [&](httplib::Request& request) {
        // Ranges and compression would let a small request cause much work.
        request.ranges.clear();
        request.headers.erase("Accept-Encoding");
        connection.Allow(kMaxHttpBodyBytes, kTransferTime);
      });
      connection.Allow(0, kTransferTime);
      if (!connection.Flush()) return;
      if (closing || caller_closes || is_last_reply) return connection.Linger();
    }
  }

  Address address_;
  const Access& access_;
  HttpSite site_;
  std::atomic<bool> stopping_ = false;
  std::atomic<int> connections_ = 0;
  std::mutex mutex_;
  std::condition_variable connection_ended_;
  std::thread listener_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<HttpEndpoint>> HttpEndpoint::Start(const Address& address,
                                                                  Dispatcher& dispatcher,
                                                                  const HttpPages& pages) {
  auto endpoint = std::make_unique<ThreadedEndpoint>(address, dispatcher, pages);
  POTLUCK_RETURN_IF_ERROR(endpoint->Listen());
  return endpoint;
}

}  // namespace potluck
