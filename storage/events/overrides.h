// Deleted users and catalogue edits. They have a file of their own in the store, so that they hold
// for every reader of it, whereas only one server can open the live events.

#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "potluck/v1/admin.pb.h"

namespace potluck {

inline constexpr std::size_t kDigestBytes = 16;

// What stands for a user wherever their id must not outlive their deletion.
std::string DigestOf(std::string_view user_id);

bool IsDeleted(const v1::Overrides& overrides, std::string_view user_id);

// Adds the deletions of `later`, and applies its edits in order. With `keep_earlier`, those apply
// only to items that have never been edited.
void MergeInto(v1::Overrides& overrides, const v1::Overrides& later, bool keep_earlier = false);

// Holds only a path. Any number of threads and processes may use one file at once. In a store of
// replicas the file is a mirror of what their event log says, and its contents have an `as_of`.
class OverridesFile {
 public:
  explicit OverridesFile(std::filesystem::path store) : store_(std::move(store)) {}

  // Empty if there is no file. A damaged one is DATA_LOSS, never taken for empty.
  absl::StatusOr<v1::Overrides> Read() const;

  // Cheap to read, and different whenever the contents are.
  absl::StatusOr<std::string> Fingerprint() const;

  // Durably replaces the contents with what `edit` makes of them, unless it fails.
  absl::Status Update(const std::function<absl::Status(v1::Overrides&)>& edit) const;

  // Takes no lock, since the writers of a mirror are on different machines.
  absl::Status Replace(const v1::Overrides& overrides) const;

  std::filesystem::path path() const { return store_ / "overrides"; }

 private:
  std::filesystem::path store_;
};

}  // namespace potluck
