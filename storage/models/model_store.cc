#include "storage/models/model_store.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/data/status.h"
#include "storage/models/consistency.h"
#include "storage/models/durable_files.h"
#include "storage/models/model_records.h"
#include "storage/models/record_database.h"
#include "storage/models/stored_members.h"

namespace potluck {
namespace {

namespace fs = std::filesystem;

constexpr const char* kActiveFile = "ACTIVE";
constexpr const char* kLastNumberFile = "LAST";
constexpr const char* kDraftPrefix = ".draft-";

std::string FolderName(std::uint64_t version) { return absl::StrFormat("%06d", version); }

absl::Status Prefixed(const std::string& context, const absl::Status& failure) {
  return {failure.code(), absl::StrCat(context, ": ", failure.message())};
}

absl::StatusOr<std::optional<std::uint64_t>> ReadNumber(const fs::path& file) {
  POTLUCK_ASSIGN_OR_RETURN(const std::optional<std::string> line, ReadFirstLine(file));
  if (!line) return std::nullopt;
  std::uint64_t number = 0;
  if (absl::SimpleAtoi(*line, &number)) return number;
  return absl::DataLossError(absl::StrCat(file.string(), " does not hold a version number"));
}

// A version being written. The lock tells other trainers that its writer is alive.
struct Draft {
  fs::path folder;
  FolderLock lock;
};

// Removes the drafts of killed runs, and starts a new one.
absl::StatusOr<Draft> StartDraft(const fs::path& models) {
  POTLUCK_RETURN_IF_ERROR(CreateFolders(models));
  POTLUCK_ASSIGN_OR_RETURN(const FolderLock store_lock, FolderLock::Wait(models));
  POTLUCK_ASSIGN_OR_RETURN(const std::vector<std::string> names, NamesIn(models));
  std::error_code ignored;  // Whatever cannot be removed now is tried again next time.
  for (const std::string& name : names) {
    if (name.starts_with(kDraftPrefix) && FolderLock::Try(models / name).ok()) {
      fs::remove_all(models / name, ignored);
    }
  }
  fs::path folder;
  for (int slot = 1; folder.empty() || fs::exists(folder, ignored); ++slot) {
    folder = models / absl::StrCat(kDraftPrefix, slot);
  }
  POTLUCK_RETURN_IF_ERROR(CreateFolders(folder));
  POTLUCK_ASSIGN_OR_RETURN(FolderLock lock, FolderLock::Wait(folder));
  return Draft{.folder = std::move(folder), .lock = std::move(lock)};
}

// Renames a finished draft to the next number. LAST remembers numbers whose folders are gone, and
// the folders those that were copied in from elsewhere.
absl::StatusOr<std::uint64_t> NumberDraft(const fs::path& models, const fs::path& draft) {
  POTLUCK_ASSIGN_OR_RETURN(const FolderLock store_lock, FolderLock::Wait(models));
  POTLUCK_ASSIGN_OR_RETURN(const auto last, ReadNumber(models / kLastNumberFile));
  POTLUCK_ASSIGN_OR_RETURN(const std::vector<std::string> names, NamesIn(models));
  std::uint64_t version = last.value_or(0) + 1;
  for (const std::string& name : names) {
    if (std::uint64_t taken = 0; absl::SimpleAtoi(name, &taken)) {
      version = std::max(version, taken + 1);
    }
  }
  POTLUCK_RETURN_IF_ERROR(ReplaceFile(models / kLastNumberFile, FolderName(version) + "\n"));
  POTLUCK_RETURN_IF_ERROR(Rename(draft, models / FolderName(version)));
  return version;
}

absl::Status WriteVersion(const fs::path& folder, const Model& model, const MemberTable& members) {
  POTLUCK_ASSIGN_OR_RETURN(const auto writer, RecordWriter::Create(folder));
  POTLUCK_RETURN_IF_ERROR(WriteModel(model, *writer));
  POTLUCK_RETURN_IF_ERROR(WriteMembers(members, *writer));
  POTLUCK_RETURN_IF_ERROR(writer->Finish(model.report));
  return SyncFolderAndFiles(folder);
}

absl::StatusOr<ModelVersion> ReadVersion(const fs::path& folder, std::uint64_t version) {
  POTLUCK_ASSIGN_OR_RETURN(auto reader, RecordReader::Open(folder));
  ModelVersion opened{.creation_time = reader->manifest().creation_time()};
  POTLUCK_ASSIGN_OR_RETURN(opened.model, ReadModel(*reader));
  opened.model.version = version;
  opened.members = StoredMembers(std::move(reader), MemberShapeOf(opened.model));
  return opened;
}

}  // namespace

ModelStore::ModelStore(const fs::path& root) : root_(root), models_(root / "models") {}

absl::Status ModelStore::CheckWritable() const {
  std::error_code ignored;
  fs::path existing = fs::absolute(models_, ignored);
  while (existing.has_relative_path() && !fs::exists(fs::symlink_status(existing, ignored))) {
    existing = existing.parent_path();
  }
  std::string probe = existing / absl::StrCat(kDraftPrefix, "XXXXXX");
  if (mkdtemp(probe.data()) == nullptr) {
    return absl::ErrnoToStatus(errno, absl::StrCat("cannot write to the store ", root_.string()));
  }
  fs::remove(probe, ignored);
  return ReadNumber(models_ / kLastNumberFile).status();
}

absl::StatusOr<std::uint64_t> ModelStore::Publish(const Model& model,
                                                  const MemberTable& members) const {
  absl::Status fault = CheckModel(model);
  if (fault.ok()) fault = CheckMembers(members, MemberShapeOf(model));
  if (!fault.ok()) return Prefixed("the model was not stored", fault);

  POTLUCK_ASSIGN_OR_RETURN(const Draft draft, StartDraft(models_));
  absl::Cleanup discard = [&draft] {
    std::error_code ignored;
    fs::remove_all(draft.folder, ignored);
  };
  fault = WriteVersion(draft.folder, model, members);
  if (!fault.ok()) return Prefixed("the model was not stored", fault);
  POTLUCK_ASSIGN_OR_RETURN(const std::uint64_t version, NumberDraft(models_, draft.folder));
  std::move(discard).Cancel();
  return version;
}

absl::Status ModelStore::Activate(std::uint64_t version) const {
  const fs::path folder = models_ / FolderName(version);
  if (const auto reader = RecordReader::Open(folder); !reader.ok()) {
    return Prefixed("cannot activate " + folder.string(), reader.status());
  }
  POTLUCK_ASSIGN_OR_RETURN(const FolderLock store_lock, FolderLock::Wait(models_));
  return ReplaceFile(models_ / kActiveFile, FolderName(version) + "\n");
}

absl::StatusOr<std::optional<std::uint64_t>> ModelStore::ActiveVersion() const {
  return ReadNumber(models_ / kActiveFile);
}

absl::StatusOr<ModelVersion> ModelStore::Open(std::uint64_t version) const {
  const fs::path folder = models_ / FolderName(version);
  absl::StatusOr<ModelVersion> opened = ReadVersion(folder, version);
  if (!opened.ok()) return Prefixed("cannot open " + folder.string(), opened.status());
  return opened;
}

absl::StatusOr<ModelVersion> ModelStore::OpenActive() const {
  POTLUCK_ASSIGN_OR_RETURN(const std::optional<std::uint64_t> version, ActiveVersion());
  if (version) return Open(*version);
  return absl::NotFoundError(absl::StrFormat(
      "%1$s has no active model; `potluck train DATA --store %1$s` makes one", root_.string()));
}

}  // namespace potluck
