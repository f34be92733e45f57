// A backend that uses the client library with its defaults.
// Usage: steady_reader ADDRESS MEMBER. It asks for lists until its input ends, and prints a line
// for each: the version that answered, or the failure.

#include <chrono>
#include <iostream>
#include <limits>

#include "client/client.h"
#include "core/data/repeater.h"

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const potluck::Client client(argv[1]);
  potluck::v1::RecommendForGroupRequest request;
  request.add_member_ids(argv[2]);
  const std::jthread asking = potluck::Repeat({}, [&] {
    const auto reply = client.RecommendForGroup(request);
    std::cout << (reply.ok() ? std::to_string(reply->model_version()) : reply.status().ToString())
              << '\n';
    return std::chrono::milliseconds(10);
  });
  std::cin.tie(nullptr);
  std::cin.ignore(std::numeric_limits<std::streamsize>::max());
}
