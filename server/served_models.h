// The versions that a server holds in memory, kept in step with its store. See docs/versions.md.

#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/engine/paging.h"
#include "server/version_loader.h"

namespace potluck {

// How long the version that a label, or ACTIVE, had before goes on answering the page tokens that
// pin it.
inline constexpr std::chrono::minutes kPagingGrace(10);

// Safe to call from many threads. A request takes one handle and keeps it to its end, so it never
// sees two versions. Only Refresh loads or frees anything.
class ServedModels {
 public:
  ServedModels(ModelStore store, AttachVersion attach)
      : loader_(std::move(store), std::move(attach)) {}

  // Takes up the store's active version and labels. Whatever cannot be loaded is logged and tried
  // again later, and what it would have replaced stays.
  void Refresh(SteadyTime now = std::chrono::steady_clock::now());

  // Fails with UNAVAILABLE while there is no active version, NOT_FOUND for an unknown label, and
  // FAILED_PRECONDITION for a version that is not held.
  absl::StatusOr<VersionHandle> For(const VersionChoice& choice) const;
  absl::StatusOr<VersionHandle> Active() const { return For({}); }

  // By label; the active version's is empty.
  std::map<std::string, VersionHandle> All() const;
  bool held() const;

  const VersionLoader& loader() const { return loader_; }

 private:
  using Loaded = std::shared_ptr<const LoadedVersion>;

  struct Replaced {
    Loaded version;
    SteadyTime time;
  };

  struct Table {
    std::map<std::string, Loaded> by_label;    // Null if the label's version was refused.
    std::map<std::string, Replaced> replaced;  // By the label that it had.
    bool held = false;
  };

  // These require `refresh_mutex_`.
  void TakeUp(const std::string& label, std::uint64_t version, SteadyTime now, Table& next);
  void TakeUpActive(SteadyTime now, Table& next);
  void TakeUpLabels(SteadyTime now, Table& next);

  VersionLoader loader_;
  std::mutex refresh_mutex_;
  mutable std::mutex table_mutex_;
  Table table_;  // Written under both locks.
};

}  // namespace potluck
