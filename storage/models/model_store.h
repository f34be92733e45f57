// A folder of numbered, immutable model versions, one of which is active. See docs/store.md.

#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "core/data/time.h"
#include "core/model/member_table.h"
#include "core/model/model.h"

namespace potluck {

// An open version: all that a request needs. Safe to share between threads.
struct ModelVersion {
  Model model;
  std::unique_ptr<const MemberSource> members;
  Time creation_time = 0;
};

// Holds only a path. Any number of threads and processes may use one store at once.
class ModelStore {
 public:
  explicit ModelStore(const std::filesystem::path& root);

  // Fails if Publish would lack a folder to write in. Leaves nothing behind.
  absl::Status CheckWritable() const;

  // Durably adds a version, without activating it, and returns its number, which no other version
  // has had. Creates the store if need be. Refuses non-finite values and parts that do not fit each
  // other. After a failure or a kill, the store has the versions that it had before.
  absl::StatusOr<std::uint64_t> Publish(const Model& model, const MemberTable& members) const;

  // Durably makes `version` the one to serve, unless it is missing or damaged.
  absl::Status Activate(std::uint64_t version) const;

  // Empty if nothing has been activated, or there is no store.
  absl::StatusOr<std::optional<std::uint64_t>> ActiveVersion() const;

  // Verifies and loads a version, and writes nothing. Fails with NOT_FOUND, with DATA_LOSS if it is
  // damaged or incomplete, or with FAILED_PRECONDITION if it needs a newer release.
  absl::StatusOr<ModelVersion> Open(std::uint64_t version) const;
  absl::StatusOr<ModelVersion> OpenActive() const;

 private:
  std::filesystem::path root_;
  std::filesystem::path models_;
};

}  // namespace potluck
