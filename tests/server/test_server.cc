#include "tests/server/test_server.h"

#include <cstdlib>
#include <string>
#include <utility>

#include "core/data/status.h"

namespace potluck {
namespace {

class HookedMembers final : public MemberSource {
 public:
  HookedMembers(std::unique_ptr<const MemberSource> members, LookupHook hook)
      : members_(std::move(members)), hook_(std::move(hook)) {}

  absl::StatusOr<std::vector<std::shared_ptr<const Member>>> Find(
      std::span<const std::string_view> ids) const override {
    POTLUCK_RETURN_IF_ERROR(hook_());
    return members_->Find(ids);
  }

 private:
  std::unique_ptr<const MemberSource> members_;
  LookupHook hook_;
};

}  // namespace

TestStore::TestStore() {
  std::string name = std::filesystem::temp_directory_path() / "potluck-XXXXXX";
  folder = mkdtemp(name.data());
  Train(MadeUpModel());
}

TestStore::~TestStore() { std::filesystem::remove_all(folder); }

void TestStore::Train(const MadeUpModel& made) const {
  const ModelStore store(folder);
  store.Promote(store.Publish(made.model, made.members).value()).value();
}

std::unique_ptr<Server> StartTestServer(LookupHook hook, ServerOptions options) {
  static const TestStore kUsualStore;
  if (options.store.empty()) options.store = kUsualStore.folder;
  options.prepare = [hook = std::move(hook)](ModelVersion& version) {
    version.members = std::make_unique<HookedMembers>(std::move(version.members), hook);
  };
  return Server::Start(options).value();
}

v1::RecommendForGroupRequest RequestForThree() {
  v1::RecommendForGroupRequest request;
  for (const char* id : {"user-1", "user-2", "user-3"}) request.add_member_ids(id);
  return request;
}

}  // namespace potluck
