// Calls a Potluck server from C++. See docs/client.md.

#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "potluck/v1/recommender.pb.h"

namespace potluck {

// Where `potluck serve` listens unless told otherwise.
inline constexpr const char* kDefaultServerAddress = "127.0.0.1:50051";

// PEM texts.
struct ClientTls {
  std::string authority;    // Who signs the server's certificate. Empty: the system's authorities.
  std::string certificate;  // With `key`, for a server that asks for one.
  std::string key;
};

struct ClientOptions {
  // The time allowed for one call, retries included.
  std::chrono::milliseconds timeout = std::chrono::seconds(10);
  // Whether to try up to four more times, over about 1.5 seconds, while the server is UNAVAILABLE.
  // Every call is safe to repeat; a repeated event may be reported as a duplicate.
  bool retry = true;
  // Sent with each call as a bearer token, unless it is empty.
  std::string token;
  std::optional<ClientTls> tls;
};

// Safe to call from many threads. Copies share their connections.
class Client {
 public:
  // `address` is HOST:PORT or any gRPC target. If it resolves to several replicas, the
  // Recommender's calls take turns among those that are ready, and the Admin's keep to one.
  // Connects at the first call, and resolves and connects again whenever a connection ends.
  explicit Client(const std::string& address = kDefaultServerAddress,
                  const ClientOptions& options = {});

  // Calls the method, of either service, that takes `request`. Fails with the server's status, or
  // with UNAVAILABLE or DEADLINE_EXCEEDED naming the address.
  template <typename Response>
  absl::StatusOr<Response> Call(const google::protobuf::Message& request) const {
    Response response;
    if (absl::Status failure = Exchange(request, response); !failure.ok()) return failure;
    return response;
  }

  // Call, for a type that is known only at run time.
  absl::Status Exchange(const google::protobuf::Message& request,
                        google::protobuf::Message& reply) const;

  absl::StatusOr<v1::RecommendForGroupResponse> RecommendForGroup(
      const v1::RecommendForGroupRequest& request) const {
    return Call<v1::RecommendForGroupResponse>(request);
  }

  absl::StatusOr<v1::BatchRecommendForGroupsResponse> BatchRecommendForGroups(
      const v1::BatchRecommendForGroupsRequest& request) const {
    return Call<v1::BatchRecommendForGroupsResponse>(request);
  }

  absl::StatusOr<v1::RecordEventsResponse> RecordEvents(
      const v1::RecordEventsRequest& request) const {
    return Call<v1::RecordEventsResponse>(request);
  }

  absl::StatusOr<v1::RetractEventsResponse> RetractEvents(
      const v1::RetractEventsRequest& request) const {
    return Call<v1::RetractEventsResponse>(request);
  }

 private:
  struct Connection;

  std::shared_ptr<Connection> connection_;
};

}  // namespace potluck
