// One API call as JSON over HTTP, in protobuf's standard mapping.

#pragma once

#include <future>
#include <string>

#include "server/dispatcher.h"

namespace httplib {
struct Request;
struct Response;
}  // namespace httplib

namespace potluck {

// The HTTP status for `failure`, and {"code": ..., "message": ...}.
void SetFailure(const absl::Status& failure, httplib::Response& response);

class HttpCall final : public ApiCall {
 public:
  // All three must outlive this.
  HttpCall(const Route& route, const httplib::Request& request, httplib::Response& response)
      : ApiCall(route), request_(request), response_(response) {}

  // Until the response is filled in.
  void AwaitReply() { replied_.wait(); }

 private:
  std::string_view Header(const char* name) const override;
  std::string Peer() const override;
  absl::StatusOr<std::string> Answer() override;
  void Reply(absl::StatusOr<std::string> reply) override;
  std::size_t Bytes() const override;
  Deadline deadline() const override { return kNoDeadline; }

  const httplib::Request& request_;
  httplib::Response& response_;
  std::promise<void> replying_;
  std::future<void> replied_ = replying_.get_future();
};

}  // namespace potluck
