// File operations whose effect survives a power cut, and locks that die with their process.

#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

namespace potluck {

// An exclusive advisory lock, which threads of one process contend for like strangers.
class FolderLock {
 public:
  static absl::StatusOr<FolderLock> Wait(const std::filesystem::path& folder);
  // Fails instead of waiting.
  static absl::StatusOr<FolderLock> Try(const std::filesystem::path& folder);

  FolderLock(FolderLock&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  ~FolderLock();

 private:
  explicit FolderLock(int descriptor) : descriptor_(descriptor) {}
  static absl::StatusOr<FolderLock> Take(const std::filesystem::path& folder, int operation);

  int descriptor_;
};

// Of a file or a folder.
absl::Status Sync(const std::filesystem::path& path);

// Creates whichever of `folder` and its parents are missing.
absl::Status CreateFolders(const std::filesystem::path& folder);

absl::Status SyncFolderAndFiles(const std::filesystem::path& folder);

// Requires both names to be in one folder.
absl::Status Rename(const std::filesystem::path& from, const std::filesystem::path& to);

// Readers see the old contents or the new. Writers of one file must take turns, or each have a
// `draft_suffix` of their own.
absl::Status ReplaceFile(const std::filesystem::path& file, const std::string& contents,
                         const std::string& draft_suffix = ".new");

// Up to 64 KiB of a file; empty if there is no such file.
absl::StatusOr<std::optional<std::string>> ReadSmallFile(const std::filesystem::path& file);

absl::StatusOr<std::vector<std::string>> NamesIn(const std::filesystem::path& folder);

}  // namespace potluck
