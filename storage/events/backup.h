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

// Calls `consume` with the requests that restore a backup, overrides first, until it fails. A
// damaged file is DATA_LOSS, before any call.
absl::Status ReadBackup(const std::filesystem::path& file,
                        const std::function<absl::Status(const v1::RestoreRequest&)>& consume);

}  // namespace potluck
