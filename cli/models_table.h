// A store's versions, for a terminal.

#pragma once

#include <string>

#include "potluck/v1/admin.pb.h"

namespace potluck {

inline constexpr const char* kHoldNotice =
    "This is a rollback: training will not replace it until `potluck models release`.\n";

std::string VersionTable(const v1::ListVersionsResponse& list);

}  // namespace potluck
