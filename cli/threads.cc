#include "cli/threads.h"

#include <tbb/info.h>

#include <algorithm>
#include <fstream>

namespace potluck {

std::size_t AvailableCores() {
  const auto cores = static_cast<std::size_t>(tbb::info::default_concurrency());
  // TBB ignores quotas. Without one, the file is missing or starts with "max".
  std::size_t quota = 0;
  std::size_t period = 0;
  if (!(std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period)) return cores;
  return std::min(cores, (quota + period - 1) / period);
}

void AddThreadsFlag(Command& command, std::size_t& threads) {
  threads = AvailableCores();
  command.Option("--threads", threads, "How many threads to use").InRange(1, 1024).Named("N");
}

}  // namespace potluck
