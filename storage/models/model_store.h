// A folder of numbered, immutable model versions, one of which is active. See docs/store.md.

#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/data/time.h"
#include "core/model/member_table.h"
#include "core/model/model.h"
#include "storage/models/durable_files.h"
#include "storage/models/version_marks.h"

namespace potluck {

// An open version: all that a request needs. Safe to share between threads.
struct ModelVersion {
  Model model;
  std::unique_ptr<const MemberSource> members;
  Time creation_time = 0;
};

// What can be told of a version without loading it.
struct VersionSummary {
  Time creation_time = 0;
  std::uint64_t size_bytes = 0;
  store::TrainingReport report;
};

// What came of offering a newly trained version.
enum class Activation {
  kDone,
  kHeld,       // A rollback holds the active version.
  kOvertaken,  // Another trainer has activated a newer one.
};

struct PruneOptions {
  std::size_t keep = 3;             // The newest versions, whatever they are for.
  std::chrono::seconds grace{600};  // From when a version was published or last served.
};

// NOT_FOUND unless `store` is a folder.
absl::Status CheckStoreExists(const std::filesystem::path& store);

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

  // Durably makes `version` the one to serve, unless it is missing or damaged. Going back is a
  // rollback, which holds until Release or until the newest version is activated.
  absl::Status Activate(std::uint64_t version) const;
  absl::Status Release() const;

  // Activate, for a trainer: it neither ends a hold nor goes back.
  absl::StatusOr<Activation> Promote(std::uint64_t version) const;

  // Points `label` at a sound version, or removes it.
  absl::Status Label(const std::string& label, std::optional<std::uint64_t> version) const;

  // Deletes versions, but never the active one, a labelled one or a fallback. Returns their
  // numbers.
  absl::StatusOr<std::vector<std::uint64_t>> Prune(const PruneOptions& options = {}) const;

  // The numbers of all versions, sound or not, in rising order. None if there is no store.
  absl::StatusOr<std::vector<std::uint64_t>> List() const;

  // Fails as Open does, but misses damage inside the records.
  absl::StatusOr<VersionSummary> Summarise(std::uint64_t version) const;

  // The names, sizes and times of a version's files, which tell whether they were touched.
  std::string Fingerprint(std::uint64_t version) const;

  // The last good versions, best first, for when the active one cannot be opened.
  absl::StatusOr<std::vector<std::uint64_t>> Fallbacks() const;

  const VersionMarks& marks() const { return marks_; }

  // Empty if nothing has been activated, or there is no store.
  absl::StatusOr<std::optional<std::uint64_t>> ActiveVersion() const;

  // Verifies and loads a version, and writes nothing. Fails with NOT_FOUND, with DATA_LOSS if it is
  // damaged or incomplete, or with FAILED_PRECONDITION if it needs a newer release.
  absl::StatusOr<ModelVersion> Open(std::uint64_t version) const;

  // The version with that label or, without one, the active version.
  absl::StatusOr<ModelVersion> OpenActive(const std::string& label = "") const;

 private:
  std::filesystem::path FolderOf(std::uint64_t version) const;
  absl::StatusOr<std::uint64_t> NumberDraft(const std::filesystem::path& draft) const;
  absl::StatusOr<FolderLock> VerifyAndLock(std::uint64_t version, const char* purpose) const;

  // These require the lock.
  absl::Status ReplaceActive(const ActiveMark& before, std::uint64_t version, bool held) const;
  absl::Status Remove(std::uint64_t version) const;

  std::filesystem::path root_;
  std::filesystem::path models_;
  VersionMarks marks_;
};

}  // namespace potluck
