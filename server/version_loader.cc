#include "server/version_loader.h"

#include <malloc.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <future>
#include <utility>

#include "storage/tables/text.h"

namespace potluck {
namespace {

constexpr std::chrono::seconds kLongestPause(60);

// Runs `work` on a thread that gives way to requests. On a core that they keep busy it still gets
// about a tenth of the time.
template <typename Work>
auto Politely(const Work& work) {
  const auto at_low_priority = [&work] {
    setpriority(PRIO_PROCESS, gettid(), 10);
    return work();
  };
  return std::async(std::launch::async, at_low_priority).get();
}

}  // namespace

std::shared_ptr<const LoadedVersion> VersionLoader::Load(std::uint64_t version, SteadyTime now) {
  std::string fingerprint = store_.Fingerprint(version);
  for (const auto& loaded : loaded_) {
    if (loaded->number == version && loaded->fingerprint == fingerprint) return loaded;
  }
  if (const auto found = failures_.find(version); found != failures_.end()) {
    Failure& failure = found->second;
    failure.wanted_at = now;
    if (failure.fingerprint == fingerprint && now < failure.tried_at + failure.pause)
      return nullptr;
  }
  absl::StatusOr<ModelVersion> opened = Politely([&] { return store_.Open(version); });
  if (!opened.ok()) {
    Refuse(version, std::move(fingerprint), opened.status(), now);
    return nullptr;
  }
  failures_.erase(version);
  return loaded_.emplace_back(std::make_shared<const LoadedVersion>(
      LoadedVersion{version, std::move(fingerprint), attach_(*std::move(opened))}));
}

void VersionLoader::Refuse(std::uint64_t version, std::string fingerprint,
                           const absl::Status& fault, SteadyTime now) {
  const auto [entry, is_new] = failures_.try_emplace(version);
  Failure& failure = entry->second;
  const bool settled = !is_new && failure.fingerprint == fingerprint;
  failure = {.fingerprint = std::move(fingerprint),
             .pause = settled ? std::min(2 * failure.pause, kLongestPause) : Failure().pause,
             .tried_at = now,
             .wanted_at = now};

  const std::lock_guard lock(refusals_mutex_);
  ++refusals_.failed_loads;
  // While a copy is under way the fault keeps changing, and one line is enough.
  absl::Status& reported = refusals_.versions[version];
  if (!is_new && (!settled || reported == fault)) return;
  reported = fault;
  spdlog::error("refused version {}: {}", version, Printable(std::string(fault.message())));
}

void VersionLoader::NoteMark(const std::string& file, const absl::Status& status) {
  const std::lock_guard lock(refusals_mutex_);
  if (status.ok()) {
    refusals_.marks.erase(file);
  } else if (std::exchange(refusals_.marks[file], status) != status) {
    spdlog::error("ignoring {}: {}", file, Printable(std::string(status.message())));
  }
}

void VersionLoader::Sweep(SteadyTime now) {
  const auto unheld = [](const auto& pointer) { return pointer.use_count() == 1; };
  for (const auto& loaded : loaded_) {
    if (unheld(loaded)) draining_.push_back(loaded->view());
  }
  std::erase_if(loaded_, unheld);
  // A version's pages go back at once, as the next one may be about to load.
  if (std::erase_if(draining_, unheld) > 0) malloc_trim(0);

  std::erase_if(failures_, [now](const auto& entry) { return entry.second.wanted_at != now; });
  const std::lock_guard lock(refusals_mutex_);
  std::erase_if(refusals_.versions,
                [this](const auto& entry) { return !failures_.contains(entry.first); });
}

Refusals VersionLoader::refusals() const {
  const std::lock_guard lock(refusals_mutex_);
  return refusals_;
}

}  // namespace potluck
