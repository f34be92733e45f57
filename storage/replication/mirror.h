// The store's overrides file as replicas keep it: a copy, for the commands that read the store
// without a server.

#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "storage/events/overrides.h"

namespace potluck {

// For one thread. Any number of replicas may keep one file.
class Mirror {
 public:
  explicit Mirror(const std::filesystem::path& store) : file_(store) {}

  // Empty if there is no usable file. FAILED_PRECONDITION if it holds a single server's overrides.
  absl::StatusOr<std::optional<v1::LogPosition>> Position() const;

  // Writes `current` unless the file is as new. Cheap while neither has changed.
  absl::Status Keep(const v1::Overrides& current);

 private:
  OverridesFile file_;
  // As they were when the file was last found to be new enough.
  std::string fingerprint_;
  std::uint64_t sequence_ = 0;
};

}  // namespace potluck
