#include "cli/live_access.h"

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>
#include <vector>

#include "cli/message_text.h"
#include "server/live_routes.h"
#include "storage/events/local_store.h"

namespace potluck {
namespace {

namespace fs = std::filesystem;
using google::protobuf::Message;

absl::StatusOr<std::unique_ptr<LiveStore>> OpenLiveStore(const LiveFlags& flags, LiveNeed need) {
  POTLUCK_RETURN_IF_ERROR(CheckStoreExists(flags.store));
  const fs::path events =
      flags.events.empty() ? DefaultEventsFolder(flags.store) : flags.events.c_str();
  if (need == LiveNeed::kEvents) return LocalStore::Open(flags.store, events);
  if (std::error_code ignored; need == LiveNeed::kEventsIfFree && fs::exists(events, ignored)) {
    auto live = LocalStore::Open(flags.store, events);
    if (!absl::IsUnavailable(live.status())) return live;
  }
  return LocalStore::Open(flags.store, {});
}

absl::Status AnswerHere(LiveStore& live, const fs::path& store, const Message& request,
                        Message& reply) {
  const auto active = [&]() -> absl::StatusOr<std::shared_ptr<const ModelVersion>> {
    POTLUCK_ASSIGN_OR_RETURN(auto version, UnderOverrides(store, ModelStore(store).OpenActive()));
    return std::make_shared<const ModelVersion>(std::move(version));
  };
  const std::vector<Route> routes = LiveRoutes(live, ModelStore(store), active);
  const auto route =
      std::ranges::find(routes, MethodTaking(request.GetDescriptor()), &Route::method);
  POTLUCK_ASSIGN_OR_RETURN(const std::string bytes,
                           route->answer(request.SerializeAsString(), kNoDeadline));
  reply.ParseFromString(bytes);
  return live.log().ok() ? live.PurgeDeleted() : absl::OkStatus();
}

}  // namespace

void AddLiveFlags(Command& command, LiveFlags& flags, LiveNeed need) {
  AddServerFlags(command, flags.server);
  command.Option("--store", flags.store, "Work on this store, without a server")
      .Excludes("--server")
      .Named("DIR");
  if (need == LiveNeed::kOverrides) return;
  command.Option("--events", flags.events, "Its live events (default: STORE/events)")
      .Needs("--store")
      .Named("DIR");
}

absl::StatusOr<LiveAccess> LiveAccess::Open(const LiveFlags& flags, LiveNeed need) {
  if (flags.store.empty()) {
    return LiveAccess(std::bind_front(&Client::Exchange, ClientFor(flags.server)));
  }
  POTLUCK_ASSIGN_OR_RETURN(const std::shared_ptr<LiveStore> live, OpenLiveStore(flags, need));
  return LiveAccess([live, store = flags.store](const Message& request, Message& reply) {
    return AnswerHere(*live, store, request, reply);
  });
}

absl::Status LiveAccess::Export(v1::ExportEventsRequest request,
                                const PageConsumer& consume) const {
  do {
    POTLUCK_ASSIGN_OR_RETURN(const auto page, Call<v1::ExportEventsResponse>(request));
    POTLUCK_RETURN_IF_ERROR(consume(page));
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return absl::OkStatus();
}

absl::StatusOr<v1::Overrides> LiveAccess::Overrides() const {
  POTLUCK_ASSIGN_OR_RETURN(auto reply, Call<v1::GetOverridesResponse>(v1::GetOverridesRequest()));
  return std::move(*reply.mutable_overrides());
}

absl::Status LiveAccess::Exchange(const Message& request, Message& reply) const {
  if (!HasOnlyUtf8(request)) return WrongCall("ids, titles and tags must be UTF-8");
  const absl::Status status = exchange_(request, reply);
  return absl::IsInvalidArgument(status) ? WrongCall(std::string(status.message())) : status;
}

}  // namespace potluck
