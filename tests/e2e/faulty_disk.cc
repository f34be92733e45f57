// Preloaded into a server, this lets a test fill its disk or cut its power. It acts on the files
// under $FAULTY_FOLDER, and is steered through the folder $FAULTY_CONTROLS:
// - while that has a file `full`, writes are cut short and then fail with ENOSPC;
// - its file `synced` gets a line, "INODE SIZE", for each sync that has ended.

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <system_error>

namespace {

namespace fs = std::filesystem;

// NOLINTBEGIN(concurrency-mt-unsafe): nothing changes the environment.
fs::path Controls() { return std::getenv("FAULTY_CONTROLS"); }
const char* Folder() { return std::getenv("FAULTY_FOLDER"); }
// NOLINTEND(concurrency-mt-unsafe)

fs::path LinkTo(int descriptor) { return "/proc/self/fd/" + std::to_string(descriptor); }

bool IsOnDisk(int descriptor) {
  std::error_code ignored;
  return fs::read_symlink(LinkTo(descriptor), ignored).native().starts_with(Folder());
}

template <typename Function>
Function* Real(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

int SyncAndNote(const char* name, int descriptor) {
  struct stat file{};
  fstat(descriptor, &file);
  const int result = Real<int(int)>(name)(descriptor);
  if (result != 0 || !S_ISREG(file.st_mode) || !IsOnDisk(descriptor)) return result;
  // A second name keeps the inode's number from being used again.
  const fs::path keeper = Controls() / std::to_string(file.st_ino);
  linkat(AT_FDCWD, LinkTo(descriptor).c_str(), AT_FDCWD, keeper.c_str(), AT_SYMLINK_FOLLOW);
  std::ofstream(Controls() / "synced", std::ios::app) << file.st_ino << ' ' << file.st_size << '\n';
  return result;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved.
extern "C" {

int fsync(int descriptor) { return SyncAndNote("fsync", descriptor); }

int fdatasync(int descriptor) { return SyncAndNote("fdatasync", descriptor); }

ssize_t write(int descriptor, const void* bytes, size_t size) {
  if (IsOnDisk(descriptor) && fs::exists(Controls() / "full")) {
    size /= 2;
    if (size < 16) {
      errno = ENOSPC;
      return -1;
    }
  }
  return Real<ssize_t(int, const void*, size_t)>("write")(descriptor, bytes, size);
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
