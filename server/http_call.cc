#include "server/http_call.h"

#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/type_resolver_util.h>
#include <httplib.h>

#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "server/log.h"

namespace potluck {
namespace {

namespace json = google::protobuf::util;

constexpr std::size_t kMaxMessageBytes = 2'000;  // A parser's complaint may quote the whole body.

int HttpStatusOf(absl::StatusCode code) {
  switch (code) {
    using enum absl::StatusCode;
    case kInvalidArgument:
    case kFailedPrecondition:
      return 400;
    case kUnauthenticated:
      return 401;
    case kPermissionDenied:
      return 403;
    case kNotFound:
      return 404;
    case kAborted:
      return 409;
    case kUnavailable:
      return 503;
    case kDeadlineExceeded:
      return 504;
    case kResourceExhausted:
      return 507;
    default:
      return 500;
  }
}

json::TypeResolver* Resolver() {
  static const std::unique_ptr<json::TypeResolver> resolver(json::NewTypeResolverForDescriptorPool(
      "type.googleapis.com", google::protobuf::DescriptorPool::generated_pool()));
  return resolver.get();
}

std::string UrlOf(const google::protobuf::Descriptor* type) {
  return "type.googleapis.com/" + type->full_name();
}

}  // namespace

void SetFailure(const absl::Status& failure, httplib::Response& response) {
  response.status = HttpStatusOf(failure.code());
  if (absl::IsUnauthenticated(failure)) response.set_header("WWW-Authenticate", "Bearer");
  if (absl::IsUnavailable(failure)) response.set_header("Retry-After", "1");
  response.set_content(
      absl::StrCat(R"({"code":")", absl::StatusCodeToString(failure.code()), R"(","message":)",
                   JsonQuoted(std::string(failure.message().substr(0, kMaxMessageBytes))), "}\n"),
      "application/json");
}

std::string_view HttpCall::Header(const char* name) const {
  const auto header = request_.headers.find(name);
  return header == request_.headers.end() ? std::string_view() : header->second;
}

std::string HttpCall::Peer() const { return request_.remote_addr; }

std::size_t HttpCall::Bytes() const { return request_.body.size(); }

absl::StatusOr<std::string> HttpCall::Answer() {
  const ApiMethod& method = *route().method;
  std::string request;
  const auto parsed =
      json::JsonToBinaryString(Resolver(), UrlOf(method.input_type()), request_.body, &request);
  if (!parsed.ok()) return absl::InvalidArgumentError(parsed.message().as_string());
  POTLUCK_ASSIGN_OR_RETURN(const std::string reply, route().answer(request, kNoDeadline));
  json::JsonPrintOptions options;
  options.always_print_primitive_fields = true;
  options.preserve_proto_field_names = true;
  std::string text;
  const auto printed =
      json::BinaryToJsonString(Resolver(), UrlOf(method.output_type()), reply, &text, options);
  if (!printed.ok()) return absl::InternalError(printed.ToString());
  return text + "\n";
}

void HttpCall::Reply(absl::StatusOr<std::string> reply) {
  if (reply.ok()) {
    response_.set_content(*reply, "application/json");
  } else {
    SetFailure(reply.status(), response_);
  }
  std::promise<void>(std::move(replying_)).set_value();  // The waiter may destroy this at once.
}

}  // namespace potluck
