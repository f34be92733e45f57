// A real server on loopback, around a made-up model whose member lookups a test can interrupt.

#pragma once

#include <functional>
#include <memory>

#include "server/server.h"
#include "tests/storage/models/made_up_model.h"

namespace potluck {

// Runs on a worker before each lookup. Its failure becomes the lookup's.
using LookupHook = std::function<absl::Status()>;

// A store in a fresh folder, whose version 1 is MadeUpModel().
struct TestStore {
  TestStore();
  TestStore(const TestStore&) = delete;
  ~TestStore();

  void Train(const MadeUpModel& made) const;

  std::filesystem::path folder;
};

// Without a store in `options`, it serves a TestStore that all tests share.
std::unique_ptr<Server> StartTestServer(LookupHook hook = absl::OkStatus,
                                        ServerOptions options = {});

// Asks for a list for "user-1", "user-2" and "user-3".
v1::RecommendForGroupRequest RequestForThree();

}  // namespace potluck
