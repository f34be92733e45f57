// Prints a group's list from a Potluck server. Usage: example ADDRESS MEMBER...

#include <iostream>

#include "client/client.h"

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  const potluck::Client client(argv[1]);
  potluck::v1::RecommendForGroupRequest request;
  for (int index = 2; index < argc; ++index) request.add_member_ids(argv[index]);

  const auto reply = client.RecommendForGroup(request);
  if (!reply.ok()) {
    std::cerr << reply.status() << '\n';
    return 1;
  }
  for (const auto& item : reply->items())
    std::cout << item.score() << ' ' << item.item_id() << '\n';
  return 0;
}
