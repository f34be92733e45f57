// Deleted users and catalogue edits. They have a file of their own in the store, so that they hold
// for every reader of it, whereas only one server can open the live events.

#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "potluck/v1/admin.pb.h"

namespace potluck {

inline constexpr std::size_t kDigestBytes = 16;

// What stands for a user wherever their id must not outlive their deletion.
std::string DigestOf(std::string_view user_id);

bool IsDeleted(const v1::Overrides& overrides, std::string_view user_id);

// The deletions of both, and the edits of `later` applied in order. With `keep_earlier`, those
// apply only to items that have never been edited.
v1::Overrides Merged(const v1::Overrides& earlier, const v1::Overrides& later,
                     bool keep_earlier = false);

// Holds only a path. Any number of threads and processes may use one file at once.
class OverridesFile {
 public:
  explicit OverridesFile(std::filesystem::path store) : store_(std::move(store)) {}

  // Empty if there is no file. A damaged one is DATA_LOSS, never taken for empty.
  absl::StatusOr<v1::Overrides> Read() const;

  // Cheap to read, and different whenever the contents are.
  absl::StatusOr<std::string> Fingerprint() const;

  // Durably replaces the contents with their merger with `change`.
  absl::Status Merge(const v1::Overrides& change, bool keep_earlier) const;

 private:
  std::filesystem::path file() const { return store_ / "overrides"; }

  std::filesystem::path store_;
};

}  // namespace potluck
