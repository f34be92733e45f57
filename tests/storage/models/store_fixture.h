// A store in a fresh folder, and a model to put in it.

#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include "storage/models/model_store.h"
#include "tests/storage/models/made_up_model.h"

namespace potluck {

MATCHER_P2(FailsWith, code, words, "") {
  return arg.code() == code && std::string(arg.message()).contains(words);
}

class StoreFixture : public testing::Test {
 protected:
  ~StoreFixture() override { std::filesystem::remove_all(folder); }

  std::uint64_t Publish() const { return store.Publish(made.model, made.members).value(); }

  const std::filesystem::path folder = [] {
    std::string name = testing::TempDir() + "potluck-XXXXXX";
    return std::string(mkdtemp(name.data()));
  }();
  const std::filesystem::path models = folder / "store" / "models";
  const ModelStore store{folder / "store"};
  MadeUpModel made;
};

}  // namespace potluck
