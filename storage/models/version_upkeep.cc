// The part of ModelStore that decides which versions are served and kept.

#include <algorithm>
#include <set>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "core/data/status.h"
#include "storage/models/durable_files.h"
#include "storage/models/model_store.h"

namespace potluck {
namespace {

namespace fs = std::filesystem;

// The active version and the one before it.
constexpr std::size_t kGoodVersions = 2;

// A folder's time says when its version was last wanted, which starts the grace period.
void MarkRetired(const fs::path& folder) {
  std::error_code ignored;  // The folder may be gone.
  fs::last_write_time(folder, fs::file_time_type::clock::now(), ignored);
}

bool InGrace(const fs::path& folder, std::chrono::seconds grace) {
  std::error_code error;
  const fs::file_time_type retired = fs::last_write_time(folder, error);
  return !error && retired + grace > fs::file_time_type::clock::now();
}

// A garbled mark is there to be replaced. One that cannot be read may hold a rollback.
absl::StatusOr<ActiveMark> MarkToReplace(const VersionMarks& marks) {
  const absl::StatusOr<ActiveMark> mark = marks.ReadActive();
  return absl::IsDataLoss(mark.status()) ? ActiveMark() : mark;
}

}  // namespace

absl::Status ModelStore::ReplaceActive(const ActiveMark& before, std::uint64_t version,
                                       bool held) const {
  std::vector<std::uint64_t> good = marks_.ReadGood().value_or(std::vector<std::uint64_t>());
  std::erase_if(good, [version](std::uint64_t other) { return other >= version; });
  good.insert(good.begin(), version);
  if (good.size() > kGoodVersions) good.resize(kGoodVersions);
  if (before.version) MarkRetired(FolderOf(*before.version));
  POTLUCK_RETURN_IF_ERROR(marks_.WriteActive(version, held));
  return marks_.WriteGood(good);
}

absl::StatusOr<Activation> ModelStore::Promote(std::uint64_t version) const {
  POTLUCK_ASSIGN_OR_RETURN(const FolderLock lock, VerifyAndLock(version, "activate"));
  POTLUCK_ASSIGN_OR_RETURN(const ActiveMark before, MarkToReplace(marks_));
  if (before.held) return Activation::kHeld;
  std::error_code ignored;
  if (before.version > version && fs::exists(FolderOf(*before.version), ignored)) {
    return Activation::kOvertaken;
  }
  POTLUCK_RETURN_IF_ERROR(ReplaceActive(before, version, /*held=*/false));
  return Activation::kDone;
}

absl::Status ModelStore::Activate(std::uint64_t version) const {
  POTLUCK_ASSIGN_OR_RETURN(const FolderLock lock, VerifyAndLock(version, "activate"));
  POTLUCK_ASSIGN_OR_RETURN(const std::vector<std::uint64_t> versions, List());
  POTLUCK_ASSIGN_OR_RETURN(const ActiveMark before, MarkToReplace(marks_));
  const bool catches_up = before.version < version && version == versions.back();
  return ReplaceActive(before, version, before.version > version || (before.held && !catches_up));
}

absl::Status ModelStore::Release() const {
  POTLUCK_ASSIGN_OR_RETURN(const FolderLock lock, FolderLock::Wait(models_));
  POTLUCK_ASSIGN_OR_RETURN(const ActiveMark active, marks_.ReadActive());
  return active.held ? marks_.WriteActive(*active.version, /*held=*/false) : absl::OkStatus();
}

absl::Status ModelStore::Label(const std::string& label,
                               std::optional<std::uint64_t> version) const {
  POTLUCK_RETURN_IF_ERROR(CheckLabel(label));
  POTLUCK_ASSIGN_OR_RETURN(const FolderLock lock,
                           version ? VerifyAndLock(*version, "label") : FolderLock::Wait(models_));
  POTLUCK_ASSIGN_OR_RETURN(Labels labels, marks_.ReadLabels());
  if (const auto before = labels.extract(label)) MarkRetired(FolderOf(before.mapped()));
  if (version && labels.size() >= kMaxLabels) {
    return absl::FailedPreconditionError(
        absl::StrCat("the store has its limit of ", kMaxLabels, " labels; remove one"));
  }
  if (version) labels[label] = *version;
  return marks_.WriteLabels(labels);
}

absl::StatusOr<std::vector<std::uint64_t>> ModelStore::Fallbacks() const {
  POTLUCK_ASSIGN_OR_RETURN(std::vector<std::uint64_t> good, marks_.ReadGood());
  if (!good.empty()) return good;
  // Only folders and ACTIVE were copied here, so the versions before it were sent to be served.
  POTLUCK_ASSIGN_OR_RETURN(const ActiveMark active, marks_.ReadActive());
  POTLUCK_ASSIGN_OR_RETURN(std::vector<std::uint64_t> earlier, List());
  std::erase_if(earlier, [&](std::uint64_t version) { return version >= active.version; });
  std::ranges::reverse(earlier);
  if (earlier.size() > kGoodVersions) earlier.resize(kGoodVersions);
  return earlier;
}

absl::StatusOr<std::vector<std::uint64_t>> ModelStore::Prune(const PruneOptions& options) const {
  POTLUCK_ASSIGN_OR_RETURN(const FolderLock lock, FolderLock::Wait(models_));
  POTLUCK_ASSIGN_OR_RETURN(const ActiveMark active, marks_.ReadActive());
  POTLUCK_ASSIGN_OR_RETURN(const Labels labels, marks_.ReadLabels());
  POTLUCK_ASSIGN_OR_RETURN(const std::vector<std::uint64_t> fallbacks, Fallbacks());
  std::set<std::uint64_t> spared(fallbacks.begin(), fallbacks.end());
  if (active.version) spared.insert(*active.version);
  for (const auto& [label, version] : labels) spared.insert(version);

  POTLUCK_ASSIGN_OR_RETURN(std::vector<std::uint64_t> doomed, List());
  doomed.resize(doomed.size() - std::min(doomed.size(), options.keep));
  std::erase_if(doomed, [&](std::uint64_t version) {
    return spared.contains(version) || InGrace(FolderOf(version), options.grace);
  });
  for (const std::uint64_t version : doomed) POTLUCK_RETURN_IF_ERROR(Remove(version));
  return doomed;
}

}  // namespace potluck
