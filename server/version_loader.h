// Loads versions for a server, remembers those that it refused, and frees those that are done.

#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "storage/models/model_store.h"

namespace potluck {

using SteadyTime = std::chrono::steady_clock::time_point;
using VersionHandle = std::shared_ptr<const ModelVersion>;

// Gives a version as requests should see it now. It is quick, and safe to call from many threads.
using VersionView = std::function<VersionHandle()>;
using AttachVersion = std::function<VersionView(ModelVersion)>;

struct LoadedVersion {
  std::uint64_t number = 0;
  std::string fingerprint;  // Of the files that it came from.
  VersionView view;
};

// What the store asks for and the server cannot give.
struct Refusals {
  std::map<std::uint64_t, absl::Status> versions;
  std::map<std::string, absl::Status> marks;  // By file name.
  std::uint64_t failed_loads = 0;             // Since the start, retries included.
};

// Calls must take turns, except for the const ones.
class VersionLoader {
 public:
  VersionLoader(ModelStore store, AttachVersion attach)
      : store_(std::move(store)), attach_(std::move(attach)) {}

  // Null if the version is refused. It is read again only if its files have changed or, after a
  // failure, once a pause has passed.
  std::shared_ptr<const LoadedVersion> Load(std::uint64_t version, SteadyTime now);

  // Records how reading one of the store's small files went.
  void NoteMark(const std::string& file, const absl::Status& status);

  // Frees the versions that nobody holds, and forgets refusals of those not asked for at `now`.
  void Sweep(SteadyTime now);

  Refusals refusals() const;
  const ModelStore& store() const { return store_; }

 private:
  struct Failure {
    std::string fingerprint;
    std::chrono::seconds pause{1};
    SteadyTime tried_at;
    SteadyTime wanted_at;
  };

  void Refuse(std::uint64_t version, std::string fingerprint, const absl::Status& fault,
              SteadyTime now);

  ModelStore store_;
  AttachVersion attach_;
  std::vector<std::shared_ptr<const LoadedVersion>> loaded_;
  std::vector<VersionHandle> draining_;  // Held so that no request is the last to let go.
  std::map<std::uint64_t, Failure> failures_;
  mutable std::mutex refusals_mutex_;
  Refusals refusals_;
};

}  // namespace potluck
