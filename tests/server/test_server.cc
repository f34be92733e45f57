#include "tests/server/test_server.h"

#include <utility>

#include "core/data/status.h"

namespace potluck {
namespace {

class HookedMembers final : public MemberSource {
 public:
  HookedMembers(MemberTable members, LookupHook hook)
      : members_(std::move(members)), hook_(std::move(hook)) {}

  absl::StatusOr<std::vector<std::shared_ptr<const Member>>> Find(
      std::span<const std::string_view> ids) const override {
    POTLUCK_RETURN_IF_ERROR(hook_());
    return members_.Find(ids);
  }

 private:
  MemberTable members_;
  LookupHook hook_;
};

}  // namespace

ModelVersion VersionOf(MadeUpModel made, LookupHook hook) {
  return {.model = std::move(made.model),
          .members = std::make_unique<HookedMembers>(std::move(made.members), std::move(hook))};
}

std::unique_ptr<Server> StartTestServer(LookupHook hook, const ServerOptions& options) {
  return Server::Start(VersionOf(MadeUpModel(), std::move(hook)), options).value();
}

v1::RecommendForGroupRequest RequestForThree() {
  v1::RecommendForGroupRequest request;
  for (const char* id : {"user-1", "user-2", "user-3"}) request.add_member_ids(id);
  return request;
}

}  // namespace potluck
