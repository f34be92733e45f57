// A file that holds the live events and the overrides.

#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <memory>

#include "absl/status/statusor.h"
#include "potluck/v1/admin.pb.h"

namespace potluck {

// Nothing appears under the file's name unless Finish succeeds.
class BackupWriter {
 public:
  // Fails if `file` exists.
  static absl::StatusOr<std::unique_ptr<BackupWriter>> Create(const std::filesystem::path& file);
  ~BackupWriter();

  absl::Status Add(const v1::ExportEventsResponse& page);

  // `overrides` should be read after the events, so that they include any deletion meanwhile.
  absl::Status Finish(const v1::Overrides& overrides);

 private:
  explicit BackupWriter(const std::filesystem::path& file);
  absl::Status Write(const std::string& bytes);

  std::filesystem::path file_;
  std::filesystem::path draft_;
  std::ofstream stream_;
};

// Keeps the file open, so another may take its name meanwhile.
class BackupReader {
 public:
  // Verifies the whole file. A damaged one is DATA_LOSS.
  static absl::StatusOr<BackupReader> Open(const std::filesystem::path& file);

  // In a replica's backup, their `as_of` is the position of the whole.
  const v1::Overrides& overrides() const { return overrides_; }

  // Calls `consume` with the requests that restore the backup, overrides first, until it fails.
  using PartConsumer = std::function<absl::Status(const v1::RestoreRequest&)>;
  absl::Status ForEachRequest(const PartConsumer& consume);

  // The same, for the events alone.
  absl::Status ForEachPage(const PartConsumer& consume);

 private:
  explicit BackupReader(const std::filesystem::path& file)
      : file_(file), stream_(file, std::ios::binary) {}

  std::filesystem::path file_;
  std::ifstream stream_;
  v1::Overrides overrides_;
};

}  // namespace potluck
