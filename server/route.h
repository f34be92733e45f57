// One method of the API, apart from its transport.

#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "core/data/status.h"
#include "core/search/top_n.h"
#include "google/protobuf/descriptor.pb.h"
#include "proto/methods.h"
#include "server/request_parsing.h"
#include "server/right.h"

namespace potluck {

struct Route {
  const ApiMethod* method = nullptr;
  Right right = Right::kAdminister;
  // From the request's bytes to the reply's. Called from many threads.
  std::function<absl::StatusOr<std::string>(std::string_view, Deadline)> answer;
};

inline bool Writes(const Route& route) {
  return route.method->options().idempotency_level() !=
         google::protobuf::MethodOptions::NO_SIDE_EFFECTS;
}

// The method that takes a Request, answered by `handle(request, deadline)`, which returns a
// StatusOr of the reply.
template <typename Request, typename Handler>
Route RouteFor(Right right, Handler handle) {
  return {MethodTaking(Request::descriptor()), right,
          [handle = std::move(handle)](std::string_view bytes,
                                       Deadline deadline) -> absl::StatusOr<std::string> {
            Request request;
            POTLUCK_RETURN_IF_ERROR(ParseRequest(bytes, request));
            POTLUCK_ASSIGN_OR_RETURN(const auto reply, handle(std::as_const(request), deadline));
            return reply.SerializeAsString();
          }};
}

}  // namespace potluck
