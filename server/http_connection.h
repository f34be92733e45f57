// One HTTP connection, in TLS or not. The library's own would read a header of any length, for any
// length of time.

#pragma once

#include <httplib.h>
#include <openssl/types.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <string>

namespace potluck {

class HttpConnection final : public httplib::Stream {
 public:
  // Owns `descriptor`. `tls` may be null. No wait goes on once `stopping` is set.
  HttpConnection(int descriptor, SSL_CTX* tls, const std::atomic<bool>& stopping);
  HttpConnection(const HttpConnection&) = delete;
  ~HttpConnection() override;

  // From now on, reads fail after that many bytes, and all waits after that time.
  void Allow(std::size_t bytes, std::chrono::seconds time);

  // Whether any of a request comes.
  bool AwaitRequest() { return Fill(); }

  // Sends what has been written.
  bool Flush();

  // Reads and drops input for a moment, or closing could reset the connection before the caller has
  // seen the reply.
  void Linger();

  ssize_t read(char* bytes, std::size_t size) override;
  ssize_t write(const char* bytes, std::size_t size) override;
  bool is_readable() const override { return true; }
  bool is_writable() const override { return true; }
  void get_remote_ip_and_port(std::string& ip, int& /*port*/) const override { ip = peer_; }
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  socket_t socket() const override { return descriptor_; }

 private:
  bool Fill();
  // After a read or write that did nothing: whether to try it again.
  bool AwaitProgress() const;

  int descriptor_;
  const std::atomic<bool>& stopping_;
  BIO* channel_;
  std::string peer_;
  std::array<char, 16'384> input_{};
  std::string_view unread_;  // In `input_`.
  std::string output_;
  std::size_t allowed_bytes_ = 0;
  std::chrono::steady_clock::time_point deadline_;
};

}  // namespace potluck
