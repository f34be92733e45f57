#include "server/process_metrics.h"

#include <sys/resource.h>
#include <unistd.h>

#include <ctime>
#include <fstream>
#include <system_error>
#include <utility>

#include "server/readings.h"
#include "storage/models/durable_files.h"
#include "storage/models/lru_cache.h"

namespace potluck {
namespace {

namespace fs = std::filesystem;

// The names are those that every Prometheus client library uses.
void AddProcess(std::int64_t start_time, Readings& readings) {
  readings.Gauge("process_start_time_seconds", "When the server started.", start_time);
  readings.Counter("process_cpu_seconds_total", "User and system time.",
                   static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
  std::int64_t mapped = 0;
  std::int64_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  readings.Gauge("process_resident_memory_bytes", "Resident memory.", resident * getpagesize());
  readings.Gauge("process_open_fds", "Open files and sockets.",
                 NamesIn("/proc/self/fd").value_or(std::vector<std::string>()).size());
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  readings.Gauge("process_max_fds", "The limit on those.", files.rlim_cur);
}

// Files may come and go meanwhile, so this is approximate.
std::uintmax_t BytesUnder(const fs::path& folder) {
  std::uintmax_t bytes = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; entry != end;
       entry.increment(error)) {
    const std::uintmax_t size = entry->file_size(error);
    if (!error) bytes += size;
  }
  return bytes;
}

void AddDisk(const char* part, const fs::path& folder, Readings& readings) {
  std::error_code error;
  const fs::space_info space = fs::space(folder, error);
  if (error) return;
  const prometheus::Labels labels = {{"part", part}};
  readings.Gauge("potluck_disk_used_bytes", "The size of a part of the store.", BytesUnder(folder),
                 labels);
  readings.Gauge("potluck_disk_free_bytes", "The room left on its file system.", space.available,
                 labels);
}

void AddCache(const char* name, const CacheTally& tally, Readings& readings) {
  for (const auto& [result, count] :
       {std::pair("hit", tally.hits.load()), std::pair("miss", tally.misses.load())}) {
    readings.Counter("potluck_cache_lookups_total", "Lookups of members, by cache and result.",
                     count, {{"cache", name}, {"result", result}});
  }
}

void AddAdmission(const Dispatcher& dispatcher, Readings& readings) {
  for (std::size_t right = 0; right < kRightCount; ++right) {
    const Lane& lane = dispatcher.lane(static_cast<Right>(right));
    const prometheus::Labels labels = {{"kind", kRightNames[right]}};
    readings.Gauge("potluck_waiting_calls", "Calls waiting for a worker.", lane.waiting(), labels);
    readings.Counter("potluck_shed_calls_total", "Calls turned away because of overload.",
                     lane.shed(), labels);
  }
  const Access& access = dispatcher.access();
  readings.Gauge("potluck_credentials_stale",
                 "1 while a changed certificate or token file cannot be used.", access.stale());
  if (const auto tls = access.tls()) {
    readings.Gauge("potluck_certificate_expiry_timestamp_seconds",
                   "When the server's certificate expires.", tls->expiry);
  }
}

}  // namespace

std::vector<prometheus::MetricFamily> ProcessMetrics(const Dispatcher& dispatcher,
                                                     const fs::path& store, const fs::path& events,
                                                     std::int64_t start_time) {
  Readings readings;
  AddProcess(start_time, readings);
  AddDisk("models", store / "models", readings);
  AddDisk("events", events, readings);
  AddCache("trained", trained_member_lookups, readings);
  AddCache("live", live_member_lookups, readings);
  AddAdmission(dispatcher, readings);
  return readings.Collect();
}

}  // namespace potluck
