#include "storage/models/model_store.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <future>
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

constexpr const char* kDraftPrefix = ".draft-";

absl::Status Prefixed(const std::string& context, const absl::Status& failure) {
  return {failure.code(), absl::StrCat(context, ": ", failure.message())};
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
  // With many users, verifying takes as long as loading.
  auto verdict = std::async(std::launch::async, [&] { return reader->Verify(); });
  absl::StatusOr<Model> model = ReadModel(*reader);
  POTLUCK_RETURN_IF_ERROR(verdict.get());
  POTLUCK_ASSIGN_OR_RETURN(opened.model, std::move(model));
  opened.model.version = version;
  opened.members = StoredMembers(std::move(reader), MemberShapeOf(opened.model));
  return opened;
}

}  // namespace

absl::Status CheckStoreExists(const fs::path& store) {
  if (std::error_code ignored; fs::is_directory(store, ignored)) return absl::OkStatus();
  return absl::NotFoundError(store.string() +
                             ": there is no such store; train into it, or create the folder");
}

ModelStore::ModelStore(const fs::path& root)
    : root_(root), models_(root / "models"), marks_(models_) {}

fs::path ModelStore::FolderOf(std::uint64_t version) const { return models_ / FolderName(version); }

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
  return marks_.ReadLast().status();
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
  POTLUCK_ASSIGN_OR_RETURN(const std::uint64_t version, NumberDraft(draft.folder));
  std::move(discard).Cancel();
  return version;
}

// LAST remembers numbers whose folders are gone, and the folders those that were copied in.
absl::StatusOr<std::uint64_t> ModelStore::NumberDraft(const fs::path& draft) const {
  POTLUCK_ASSIGN_OR_RETURN(const FolderLock lock, FolderLock::Wait(models_));
  POTLUCK_ASSIGN_OR_RETURN(const std::uint64_t last, marks_.ReadLast());
  POTLUCK_ASSIGN_OR_RETURN(const std::vector<std::uint64_t> taken, List());
  const std::uint64_t version = std::max(last, taken.empty() ? 0 : taken.back()) + 1;
  POTLUCK_RETURN_IF_ERROR(marks_.WriteLast(version));
  POTLUCK_RETURN_IF_ERROR(Rename(draft, FolderOf(version)));
  return version;
}

// As a draft, a half-deleted version is seen by nobody and swept up by the next trainer.
absl::Status ModelStore::Remove(std::uint64_t version) const {
  POTLUCK_ASSIGN_OR_RETURN(const std::uint64_t last, marks_.ReadLast());
  if (last < version) POTLUCK_RETURN_IF_ERROR(marks_.WriteLast(version));
  const fs::path draft = models_ / absl::StrCat(kDraftPrefix, "of-", version);
  std::error_code ignored;
  fs::remove_all(draft, ignored);
  POTLUCK_RETURN_IF_ERROR(Rename(FolderOf(version), draft));
  fs::remove_all(draft, ignored);
  return absl::OkStatus();
}

absl::StatusOr<FolderLock> ModelStore::VerifyAndLock(std::uint64_t version,
                                                     const char* purpose) const {
  const fs::path folder = FolderOf(version);
  const std::string context = absl::StrCat("cannot ", purpose, " ", folder.string());
  const absl::Status fault = ReadVersion(folder, version).status();
  if (!fault.ok()) return Prefixed(context, fault);
  POTLUCK_ASSIGN_OR_RETURN(FolderLock lock, FolderLock::Wait(models_));
  std::error_code ignored;
  if (!fs::exists(folder, ignored)) return absl::NotFoundError(context + ": it was just pruned");
  return lock;
}

absl::StatusOr<std::vector<std::uint64_t>> ModelStore::List() const {
  const absl::StatusOr<std::vector<std::string>> names = NamesIn(models_);
  std::vector<std::uint64_t> versions;
  if (absl::IsNotFound(names.status())) return versions;
  POTLUCK_RETURN_IF_ERROR(names.status());
  for (const std::string& name : *names) {
    std::uint64_t version = 0;
    if (absl::SimpleAtoi(name, &version) && name == FolderName(version))
      versions.push_back(version);
  }
  std::ranges::sort(versions);
  return versions;
}

absl::StatusOr<VersionSummary> ModelStore::Summarise(std::uint64_t version) const {
  const fs::path folder = FolderOf(version);
  POTLUCK_ASSIGN_OR_RETURN(const auto reader, RecordReader::Open(folder));
  const store::Manifest& manifest = reader->manifest();
  POTLUCK_ASSIGN_OR_RETURN(const std::vector<std::string> names, NamesIn(folder));
  VersionSummary summary{.creation_time = manifest.creation_time(), .report = manifest.report()};
  for (const std::string& name : names) {
    std::error_code error;
    const std::uint64_t bytes = fs::file_size(folder / name, error);
    if (!error) summary.size_bytes += bytes;
  }
  return summary;
}

std::string ModelStore::Fingerprint(std::uint64_t version) const {
  const fs::path folder = FolderOf(version);
  std::vector<std::string> names = NamesIn(folder).value_or(std::vector<std::string>());
  std::ranges::sort(names);
  std::string fingerprint;
  for (const std::string& name : names) {
    std::error_code ignored;
    absl::StrAppend(&fingerprint, name, " ", fs::file_size(folder / name, ignored), " ",
                    fs::last_write_time(folder / name, ignored).time_since_epoch().count(), "\n");
  }
  return fingerprint;
}

absl::StatusOr<std::optional<std::uint64_t>> ModelStore::ActiveVersion() const {
  POTLUCK_ASSIGN_OR_RETURN(const ActiveMark active, marks_.ReadActive());
  return active.version;
}

absl::StatusOr<ModelVersion> ModelStore::Open(std::uint64_t version) const {
  const fs::path folder = FolderOf(version);
  absl::StatusOr<ModelVersion> opened = ReadVersion(folder, version);
  if (!opened.ok()) return Prefixed("cannot open " + folder.string(), opened.status());
  return opened;
}

absl::StatusOr<ModelVersion> ModelStore::OpenActive(const std::string& label) const {
  if (!label.empty()) {
    POTLUCK_RETURN_IF_ERROR(CheckLabel(label));
    POTLUCK_ASSIGN_OR_RETURN(const Labels labels, marks_.ReadLabels());
    if (const auto found = labels.find(label); found != labels.end()) return Open(found->second);
    return absl::NotFoundError(absl::StrCat(root_.string(), " has no version labelled ", label));
  }
  POTLUCK_ASSIGN_OR_RETURN(const std::optional<std::uint64_t> version, ActiveVersion());
  if (version) return Open(*version);
  return absl::NotFoundError(absl::StrFormat(
      "%1$s has no active model; `potluck train DATA --store %1$s` makes one", root_.string()));
}

}  // namespace potluck
