#include "client/client.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <latch>

#include "tests/server/test_server.h"

namespace potluck {
namespace {

using testing::HasSubstr;

// A server whose first `failures` calls fail with `code`.
struct FlakyServer {
  FlakyServer(absl::StatusCode code, int failures)
      : server(StartTestServer([this, code, failures] {
          return ++calls <= failures ? absl::Status(code, "a hiccup") : absl::OkStatus();
        })) {}

  absl::Status Ask(const ClientOptions& options = {}) const {
    return Client(ToString(server->grpc_address()), options)
        .RecommendForGroup(RequestForThree())
        .status();
  }

  std::atomic<int> calls = 0;
  std::unique_ptr<Server> server;
};

TEST(Client, RetriesWhileTheServerIsUnavailable) {
  FlakyServer flaky(absl::StatusCode::kUnavailable, 2);
  EXPECT_EQ(flaky.Ask(), absl::OkStatus());
  EXPECT_EQ(flaky.calls, 3);
}

TEST(Client, GivesUpAfterFiveAttemptsAndNamesTheServer) {
  FlakyServer flaky(absl::StatusCode::kUnavailable, 100);
  EXPECT_THAT(flaky.Ask().ToString(), HasSubstr(ToString(flaky.server->grpc_address())));
  EXPECT_EQ(flaky.calls, 5);
}

TEST(Client, TriesOnceWhenToldNotToRetry) {
  FlakyServer flaky(absl::StatusCode::kUnavailable, 1);
  EXPECT_EQ(flaky.Ask({.retry = false}).code(), absl::StatusCode::kUnavailable);
  EXPECT_EQ(flaky.calls, 1);
}

TEST(Client, PassesOnOtherFailuresWithoutRetrying) {
  FlakyServer flaky(absl::StatusCode::kFailedPrecondition, 1);
  EXPECT_EQ(flaky.Ask(), absl::FailedPreconditionError("a hiccup"));
  EXPECT_EQ(flaky.calls, 1);
}

TEST(Client, StopsWaitingAtItsTimeout) {
  std::latch client_gave_up(1);
  const auto server = StartTestServer([&] {
    client_gave_up.wait();
    return absl::OkStatus();
  });
  const Client client(ToString(server->grpc_address()), {.timeout = std::chrono::milliseconds(50)});
  EXPECT_EQ(client.RecommendForGroup(RequestForThree()).status().code(),
            absl::StatusCode::kDeadlineExceeded);
  client_gave_up.count_down();
}

TEST(Client, CarriesOnAfterTheServerRestarts) {
  auto server = StartTestServer();
  const Address address = server->grpc_address();
  const Client client(ToString(address));
  EXPECT_EQ(client.RecommendForGroup(RequestForThree()).status(), absl::OkStatus());
  server.reset();
  server = StartTestServer(absl::OkStatus, {.grpc = address});
  EXPECT_EQ(client.RecommendForGroup(RequestForThree()).status(), absl::OkStatus());
}

}  // namespace
}  // namespace potluck
