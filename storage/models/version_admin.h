// The Admin service's calls on versions, carried out on a store. The server and `potluck models
// --store` share them.

#pragma once

#include "absl/status/statusor.h"
#include "potluck/v1/admin.pb.h"
#include "storage/models/model_store.h"

namespace potluck {

absl::StatusOr<v1::ListVersionsResponse> Administer(const ModelStore& store,
                                                    const v1::ListVersionsRequest& request);
absl::StatusOr<v1::ActivateVersionResponse> Administer(const ModelStore& store,
                                                       const v1::ActivateVersionRequest& request);
absl::StatusOr<v1::ReleaseVersionResponse> Administer(const ModelStore& store,
                                                      const v1::ReleaseVersionRequest& request);
absl::StatusOr<v1::LabelVersionResponse> Administer(const ModelStore& store,
                                                    const v1::LabelVersionRequest& request);
absl::StatusOr<v1::PruneVersionsResponse> Administer(const ModelStore& store,
                                                     const v1::PruneVersionsRequest& request);

}  // namespace potluck
