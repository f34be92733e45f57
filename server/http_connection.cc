#include "server/http_connection.h"

#include <netdb.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>

namespace potluck {
namespace {

std::string PeerOf(int descriptor) {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  std::array<char, NI_MAXHOST> host{};
  getpeername(descriptor, address, &size);
  getnameinfo(address, size, host.data(), host.size(), nullptr, 0, NI_NUMERICHOST);
  return host.data();
}

}  // namespace

HttpConnection::HttpConnection(int descriptor, SSL_CTX* tls, const std::atomic<bool>& stopping)
    : descriptor_(descriptor),
      stopping_(stopping),
      channel_(BIO_new_socket(descriptor, BIO_CLOSE)),
      peer_(PeerOf(descriptor)) {
  BIO_socket_nbio(descriptor, 1);
  BIO_set_tcp_ndelay(descriptor, 1);
  if (tls != nullptr) channel_ = BIO_push(BIO_new_ssl(tls, /*client=*/0), channel_);
}

HttpConnection::~HttpConnection() {
  BIO_free_all(channel_);
  ERR_clear_error();
}

void HttpConnection::Allow(std::size_t bytes, std::chrono::seconds time) {
  allowed_bytes_ = bytes;
  deadline_ = std::chrono::steady_clock::now() + time;
}

bool HttpConnection::Flush() {
  std::size_t sent = 0;
  while (sent < output_.size()) {
    std::size_t count = 0;
    if (BIO_write_ex(channel_, &output_[sent], output_.size() - sent, &count) == 1) {
      sent += count;
    } else if (!AwaitProgress()) {
      return false;
    }
  }
  output_.clear();
  return true;
}

void HttpConnection::Linger() {
  BIO_ssl_shutdown(channel_);
  shutdown(descriptor_, SHUT_WR);
  Allow(0, std::chrono::seconds(1));
  while (std::chrono::steady_clock::now() < deadline_ && Fill()) unread_ = {};
}

ssize_t HttpConnection::read(char* bytes, std::size_t size) {
  if (allowed_bytes_ == 0 || !Fill()) return -1;
  const std::size_t count = unread_.copy(bytes, std::min(size, allowed_bytes_));
  unread_.remove_prefix(count);
  allowed_bytes_ -= count;
  return static_cast<ssize_t>(count);
}

ssize_t HttpConnection::write(const char* bytes, std::size_t size) {
  output_.append(bytes, size);
  return static_cast<ssize_t>(size);
}

bool HttpConnection::Fill() {
  if (!unread_.empty()) return true;
  if (!Flush()) return false;  // The caller may be waiting for "100 Continue".
  std::size_t count = 0;
  while (BIO_read_ex(channel_, input_.data(), input_.size(), &count) != 1) {
    if (!AwaitProgress()) return false;
  }
  unread_ = {input_.data(), count};
  return true;
}

bool HttpConnection::AwaitProgress() const {
  if (BIO_should_retry(channel_) == 0) return false;
  constexpr int kMillisecondsBetweenLooks = 100;
  pollfd watched{.fd = descriptor_, .events = POLLIN};
  if (BIO_should_write(channel_) != 0) watched.events = POLLOUT;
  while (std::chrono::steady_clock::now() < deadline_) {
    if (poll(&watched, 1, kMillisecondsBetweenLooks) > 0) return true;
    if (stopping_) break;
  }
  return false;
}

}  // namespace potluck
