#include "server/server.h"

#include <gmock/gmock.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <gtest/gtest.h>

#include <future>
#include <latch>
#include <string>
#include <thread>
#include <vector>

#include "client/client.h"
#include "core/engine/recommend.h"
#include "core/engine/validate.h"
#include "tests/server/test_server.h"

namespace potluck {
namespace {

using testing::HasSubstr;

Client ClientOf(const Server& server) {
  return Client(ToString(server.grpc_address()),
                {.timeout = std::chrono::minutes(2), .retry = false});
}

auto AskInBackground(const Server& server) {
  return std::async(std::launch::async, [client = ClientOf(server)] {
    return client.RecommendForGroup(RequestForThree());
  });
}

grpc::StatusCode CallWithBytes(const Address& address, const char* method,
                               const std::string& bytes) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  grpc::GenericStub stub(
      grpc::CreateCustomChannel(ToString(address), grpc::InsecureChannelCredentials(), arguments));
  const grpc::Slice slice(bytes);
  grpc::CompletionQueue queue;
  grpc::ClientContext context;
  grpc::ByteBuffer reply;
  grpc::Status status;
  const auto call = stub.PrepareUnaryCall(&context, method, grpc::ByteBuffer(&slice, 1), &queue);
  call->StartCall();
  call->Finish(&reply, &status, &status);
  void* tag = nullptr;
  bool succeeded = false;
  queue.Next(&tag, &succeeded);
  return status.error_code();
}

// Holds the workers inside their calls until it is opened.
struct Gate {
  explicit Gate(int workers) : entered(workers) {}

  LookupHook Hook() {
    return [this] {
      if (!opened.try_wait()) entered.arrive_and_wait();
      opened.wait();
      return absl::OkStatus();
    };
  }

  std::latch entered;
  std::latch opened{1};
};

TEST(Server, GivesManyCallersAtOnceTheEnginesReplies) {
  MadeUpModel made;
  made.model.version = 1;
  const auto server = StartTestServer(absl::OkStatus, {.threads = 3});
  std::vector<std::jthread> callers;
  for (int limit = 1; limit <= 4; ++limit) {
    callers.emplace_back([&, limit] {
      v1::RecommendForGroupRequest request = RequestForThree();
      request.set_limit(limit);
      const std::string expected = Recommend(made.model, made.members, request)->DebugString();
      const Client client = ClientOf(*server);
      for (int call = 0; call < 100; ++call) {
        ASSERT_EQ(client.RecommendForGroup(request).value().DebugString(), expected);
      }
    });
  }
}

TEST(Server, AdmitsTheLongestListsOfTheLongestIds) {
  v1::RecommendForGroupRequest request = RequestForThree();
  const std::string id(kMaxIdBytes, 'x');
  for (int entry = 0; entry < kMaxItemIds; ++entry) {
    request.mutable_candidates()->add_item_ids(entry == 0 ? "item-00000" : id);
    request.add_excluded_item_ids(id);
  }
  request.set_seen_policy(v1::SEEN_POLICY_KEEP);
  EXPECT_EQ(ClientOf(*StartTestServer()).RecommendForGroup(request).value().items_size(), 1);
}

TEST(Server, RefusesMalformedBytesAsAnInvalidArgument) {
  const auto server = StartTestServer();
  for (const char* bytes : {"", "\xff\xff", "\x0a\x02\xc3\x28"}) {  // The last is not UTF-8.
    EXPECT_EQ(
        CallWithBytes(server->grpc_address(), "/potluck.v1.Recommender/RecommendForGroup", bytes),
        grpc::INVALID_ARGUMENT);
  }
}

TEST(Server, AnswersHealthChecksWhileEveryWorkerIsBusy) {
  Gate gate(2);
  const auto server = StartTestServer(gate.Hook(), {.threads = 2});
  auto first = AskInBackground(*server);
  auto second = AskInBackground(*server);
  gate.entered.wait();
  EXPECT_EQ(CallWithBytes(server->grpc_address(), "/grpc.health.v1.Health/Check", ""), grpc::OK);
  gate.opened.count_down();
  EXPECT_TRUE(first.get().ok() && second.get().ok());
}

TEST(Server, FinishesACallInProgressWhenItStops) {
  Gate gate(1);
  auto server = StartTestServer(gate.Hook());
  const Address address = server->grpc_address();
  auto reply = AskInBackground(*server);
  gate.entered.wait();
  const std::jthread stopper([&] { server.reset(); });
  while (CallWithBytes(address, "/grpc.health.v1.Health/Check", "") == grpc::OK) {
  }
  gate.opened.count_down();
  EXPECT_EQ(reply.get().status(), absl::OkStatus());
}

TEST(Server, StopsAfterACallWhoseCallerHasGone) {
  Gate gate(1);
  auto server = StartTestServer(gate.Hook());
  const Address address = server->grpc_address();
  constexpr std::chrono::milliseconds kMoment(200);
  EXPECT_EQ(Client(ToString(address), {.timeout = kMoment})
                .RecommendForGroup(RequestForThree())
                .status()
                .code(),
            absl::StatusCode::kDeadlineExceeded);
  auto stopped = std::async(std::launch::async, [&] { server.reset(); });
  EXPECT_EQ(stopped.wait_for(kMoment), std::future_status::timeout);
  gate.opened.count_down();
}

TEST(Server, KeepsACallOnTheVersionThatItStartedWith) {
  Gate gate(1);
  const TestStore store;
  const auto server =
      StartTestServer(gate.Hook(), {.store = store.folder, .events = store.folder / "events"});
  auto reply = AskInBackground(*server);
  gate.entered.wait();
  store.Train(MadeUpModel(/*seed=*/2));
  v1::ActivateVersionRequest activation;
  activation.set_version(2);
  EXPECT_TRUE(ClientOf(*server).Call<v1::ActivateVersionResponse>(activation).ok());
  gate.opened.count_down();
  EXPECT_EQ(reply.get().value().model_version(), 1);
  EXPECT_EQ(AskInBackground(*server).get().value().model_version(), 2);
}

TEST(Server, RefusesAPortThatAnotherServerHas) {
  const auto first = StartTestServer();
  const TestStore store;
  for (ServerOptions options : {ServerOptions{.grpc = first->grpc_address()},
                                ServerOptions{.http = first->http_address()}}) {
    options.store = store.folder;
    EXPECT_THAT(Server::Start(options).status().ToString(), HasSubstr("in use"));
  }
}

}  // namespace
}  // namespace potluck
