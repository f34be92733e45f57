#include "server/version_routes.h"

#include <string>

#include "storage/models/version_admin.h"
#include "storage/tables/text.h"

namespace potluck {
namespace {

template <typename Request>
Route ChangeRoute(const ServedModels& models, VersionWatcher& watcher) {
  return RouteFor<Request>(Right::kAdminister, [&](const Request& request, Deadline /*unused*/) {
    auto reply = Administer(models.loader().store(), request);
    watcher.Step();
    return reply;
  });
}

// The store's list misses the damage that only loading finds.
absl::StatusOr<v1::ListVersionsResponse> ListWithRefusals(const VersionLoader& loader,
                                                          const v1::ListVersionsRequest& request) {
  POTLUCK_ASSIGN_OR_RETURN(v1::ListVersionsResponse list, Administer(loader.store(), request));
  const Refusals refusals = loader.refusals();
  for (v1::Version& version : *list.mutable_versions()) {
    const auto refusal = refusals.versions.find(version.number());
    if (refusal == refusals.versions.end()) continue;
    version.set_fault(Printable(std::string(refusal->second.message())));
  }
  return list;
}

}  // namespace

std::vector<Route> VersionRoutes(const ServedModels& models, VersionWatcher& watcher) {
  const auto list = [&models](const v1::ListVersionsRequest& request, Deadline /*unused*/) {
    return ListWithRefusals(models.loader(), request);
  };
  return {RouteFor<v1::ListVersionsRequest>(Right::kAdminister, list),
          ChangeRoute<v1::ActivateVersionRequest>(models, watcher),
          ChangeRoute<v1::ReleaseVersionRequest>(models, watcher),
          ChangeRoute<v1::LabelVersionRequest>(models, watcher),
          ChangeRoute<v1::PruneVersionsRequest>(models, watcher)};
}

}  // namespace potluck
