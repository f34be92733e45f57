// Where the replicas' event log is, and how to be let in.

#pragma once

#include <string>

#include "absl/status/status.h"

namespace potluck {

struct StreamOptions {
  // NATS URLs with commas between them. They may hold passwords, so they are never shown.
  std::string servers;
  std::string name = "potluck";
  // Files, which are read again for each connection. Any may be left out.
  std::string credentials;
  std::string authority;
  std::string certificate;
  std::string key;

  bool operator==(const StreamOptions&) const = default;
};

// INVALID_ARGUMENT for options that could never work. Connects to nothing.
absl::Status CheckStreamOptions(const StreamOptions& options);

}  // namespace potluck
