#include "storage/models/durable_files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "core/data/status.h"

namespace potluck {
namespace {

namespace fs = std::filesystem;

absl::Status Cannot(const char* verb, const fs::path& path, int error = errno) {
  return absl::ErrnoToStatus(error, absl::StrCat("cannot ", verb, " ", path.string()));
}

fs::path ParentOf(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

}  // namespace

absl::StatusOr<FolderLock> FolderLock::Wait(const fs::path& folder) {
  return Take(folder, LOCK_EX);
}

absl::StatusOr<FolderLock> FolderLock::Try(const fs::path& folder) {
  return Take(folder, LOCK_EX | LOCK_NB);
}

absl::StatusOr<FolderLock> FolderLock::Take(const fs::path& folder, int operation) {
  FolderLock lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (lock.descriptor_ < 0 || flock(lock.descriptor_, operation) != 0) {
    return Cannot("lock", folder);
  }
  return lock;
}

FolderLock::~FolderLock() {
  if (descriptor_ >= 0) close(descriptor_);
}

absl::Status Sync(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return Cannot("open", path);
  const absl::Cleanup closer = [descriptor] { close(descriptor); };
  return fsync(descriptor) == 0 ? absl::OkStatus() : Cannot("sync", path);
}

absl::Status CreateFolders(const fs::path& folder) {
  std::error_code error;
  if (fs::is_directory(folder, error)) return absl::OkStatus();
  if (folder.has_parent_path()) POTLUCK_RETURN_IF_ERROR(CreateFolders(folder.parent_path()));
  fs::create_directory(folder, error);
  return error ? Cannot("create", folder, error.value()) : Sync(ParentOf(folder));
}

absl::Status SyncFolderAndFiles(const fs::path& folder) {
  POTLUCK_ASSIGN_OR_RETURN(const std::vector<std::string> names, NamesIn(folder));
  for (const std::string& name : names) POTLUCK_RETURN_IF_ERROR(Sync(folder / name));
  return Sync(folder);
}

absl::Status Rename(const fs::path& from, const fs::path& to) {
  std::error_code error;
  fs::rename(from, to, error);
  return error ? Cannot("create", to, error.value()) : Sync(ParentOf(to));
}

absl::Status ReplaceFile(const fs::path& file, const std::string& contents,
                         const std::string& draft_suffix) {
  const fs::path draft = fs::path(file).concat(draft_suffix);
  const absl::Cleanup remover = [&draft] { unlink(draft.c_str()); };
  std::ofstream stream(draft);
  stream << contents << std::flush;
  if (!stream) return Cannot("write", draft);
  POTLUCK_RETURN_IF_ERROR(Sync(draft));
  return Rename(draft, file);
}

absl::StatusOr<std::optional<std::string>> ReadSmallFile(const fs::path& file) {
  std::ifstream stream(file);
  if (!stream && errno == ENOENT) return std::nullopt;
  if (!stream) return Cannot("read", file);
  std::string text(std::size_t{64} << 10, '\0');
  if (stream.read(text.data(), std::ssize(text)).bad()) return Cannot("read", file);
  text.resize(stream.gcount());
  return text;
}

absl::StatusOr<std::vector<std::string>> NamesIn(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    names.push_back(entry->path().filename());
  }
  if (error) return Cannot("list", folder, error.value());
  return names;
}

}  // namespace potluck
