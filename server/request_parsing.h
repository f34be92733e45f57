// From a caller's bytes to a request, at a bounded cost.

#pragma once

#include <string_view>

#include "absl/status/status.h"
#include "google/protobuf/message.h"

namespace potluck {

// Admits 100,000 candidates and 100,000 exclusions, all with ids of the greatest length.
inline constexpr int kMaxRequestBytes = 256 << 20;

// Over twice as many as in a request whose every list has its greatest length.
inline constexpr int kMaxRequestValues = 500'000;

// Fails with INVALID_ARGUMENT if the bytes are malformed or hold too many values.
absl::Status ParseRequest(std::string_view bytes, google::protobuf::Message& request);

}  // namespace potluck
