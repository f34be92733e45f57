#include "server/http_site.h"

#include <httplib.h>

#include <utility>

#include "absl/strings/ascii.h"
#include "server/address.h"
#include "server/http_call.h"
#include "server/page.h"

namespace potluck {
namespace {

using httplib::Request;
using httplib::Response;

constexpr const char* kPagePolicy =
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
    "connect-src 'self'; img-src data:; form-action 'none'; frame-ancestors 'none'";

std::string HostIn(const std::string& header) {
  const absl::StatusOr<Address> with_port = ParseAddress(header);
  return (with_port.ok() ? with_port : ParseAddress(header + ":0")).value_or(Address{""}).host;
}

void Refuse(int http_status, const std::string& message, Response& response) {
  SetFailure(absl::InvalidArgumentError(message), response);
  response.status = http_status;
}

// A browser sends JSON to another site only if that agrees, which this one never does.
bool IsPlainJson(const Request& request) {
  const std::string type = absl::AsciiStrToLower(request.get_header_value("Content-Type"));
  return (type == "application/json" || type.starts_with("application/json;")) &&
         !request.has_header("Content-Encoding");
}

}  // namespace

bool HasBody(const Request& request) {
  return request.has_header("Transfer-Encoding") ||
         request.get_header_value<std::uint64_t>("Content-Length") > 0;
}

HttpSite::HttpSite(Dispatcher& dispatcher, HttpPages pages)
    : dispatcher_(dispatcher), pages_(std::move(pages)) {
  for (const Route& route : dispatcher.routes()) routes_["/v1/" + route.method->name()] = &route;
}

bool HttpSite::AnswerFromHeaders(const Request& request, bool crowded, Response& response) const {
  response.set_header("X-Content-Type-Options", "nosniff");
  const auto route = routes_.find(request.path);
  const bool is_call = route != routes_.end();
  if (const absl::Status fault = CheckNotCrossSite(request); !fault.ok()) {
    SetFailure(fault, response);
  } else if (!is_call && request.path.starts_with("/v1/")) {
    SetFailure(absl::NotFoundError("no such method"), response);
  } else if (is_call ? request.method != "POST"
                     : request.method != "GET" && request.method != "HEAD") {
    response.set_header("Allow", is_call ? "POST" : "GET, HEAD");
    Refuse(405, "POST to a method, as in /v1/RecommendForGroup, and GET the rest", response);
  } else if (!is_call) {
    AnswerPage(request, response);
  } else if (!IsPlainJson(request)) {
    Refuse(415, "send uncompressed JSON, with Content-Type: application/json", response);
  } else if (!HasBody(request)) {
    Refuse(411, "send a JSON object, if only {}", response);
  } else if (request.get_header_value<std::uint64_t>("Content-Length") > kMaxHttpBodyBytes) {
    Refuse(413, "the most is 4 MiB; gRPC takes more", response);
  } else {
    absl::Status refusal =
        dispatcher_.access()
            .Admit(request.get_header_value("Authorization"), route->second->right)
            .status();
    if (crowded) refusal.Update(absl::UnavailableError("the server has too many connections"));
    if (refusal.ok()) return false;
    HttpCall call(*route->second, request, response);
    dispatcher_.TurnAway(call, refusal);
  }
  return true;
}

void HttpSite::AnswerCall(const Request& request, Response& response) const {
  HttpCall call(*routes_.at(request.path), request, response);
  dispatcher_.Submit(call, Lending::kForThisJob);
  call.AwaitReply();
}

absl::Status HttpSite::CheckNotCrossSite(const Request& request) const {
  const std::string host = request.get_header_value("Host");
  const std::string origin = request.get_header_value("Origin");
  // A page can point its own name at this server. It would still lack a token or a certificate.
  const AccessOptions& access = dispatcher_.access().options();
  const bool unguarded = access.tokens.empty() && access.certificate.empty();
  const bool takes_any_name = access.insecure && origin.empty();  // A page's calls have an Origin.
  if (unguarded && !takes_any_name && !host.empty() && !IsFixedHost(HostIn(host))) {
    return absl::PermissionDeniedError("address this server as localhost, or by its IP address");
  }
  if (origin.empty() || origin == "http://" + host || origin == "https://" + host) {
    return absl::OkStatus();
  }
  return absl::PermissionDeniedError("pages of other sites may not call this server");
}

void HttpSite::AnswerPage(const Request& request, Response& response) const {
  if (request.path == "/healthz" || request.path == "/readyz") {
    const bool well = request.path == "/healthz" || pages_.ready();
    response.status = well ? 200 : 503;
    response.set_content(well ? "ok\n" : "not ready\n", "text/plain");
  } else if (request.path == "/metrics") {
    const auto caller =
        dispatcher_.access().Admit(request.get_header_value("Authorization"), Right::kRead);
    if (!caller.ok()) return SetFailure(caller.status(), response);
    response.set_content(pages_.metrics(), "text/plain; version=0.0.4; charset=utf-8");
  } else if (request.path == "/") {
    response.set_header("Content-Security-Policy", kPagePolicy);
    response.set_content(kPage, "text/html; charset=utf-8");
  } else {
    SetFailure(absl::NotFoundError("no such page"), response);
  }
}

}  // namespace potluck
